if on_windows
  subdir_done()
endif

shared_module('mock_lazy', 'lazy_commands.c', 'lazy_driver.c', 'lazy_objects.c',
              dependencies: [test_dep, base_dep], gnu_symbol_visibility: 'hidden', name_prefix: '')
executable('player', 'player.c', dependencies: [test_dep, base_dep], link_with: libopencl)
