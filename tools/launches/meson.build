# Each folder uses only those before it.
subdir('format')
subdir('capture')
subdir('verdict')
subdir('worker')
subdir('commands')
subdir('check')
