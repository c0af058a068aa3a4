"""An isolated driver gets a copy only of what clashes, and behaves as if it were not isolated."""

import shutil

import pytest

import real
from harness import SOURCE, output_of
from isolation import HEADERS, apart, driver, fake_llvm, host, isolated, library, linked_to, run

STATE = "int state; __thread int local; void set(int n) { state = local = n; }"
SAYS = '__attribute__((destructor)) static void end(void) {{ puts("{}"); }}'


@pytest.fixture
def llvms(linux):
    """The words that link the host and the driver with different ones."""
    return linked_to(fake_llvm(linux, 1)), linked_to(fake_llvm(linux, 2))


def returning(rig, folder, soname, number, *inputs, function="which"):
    return library(rig, folder, soname, f"int {function}(void) {{ return {number}; }}", *inputs)


@pytest.mark.parametrize("style", ["gnu", "sysv"])
@pytest.mark.parametrize("when", ["before", "after"])
def test_runtime_is_one_for_program_and_driver(linux, llvms, style, when):
    runtime = library(linux, "a", "libruntime.so.1", STATE, f"-Wl,--hash-style={style}")
    code = """extern int state; extern __thread int local;
    __attribute__((destructor)) static void end(void) { printf("%d %d\\n", state, local); } @"""
    driver(linux, "a", code, *llvms[1], *linked_to(runtime))
    use = f'((void (*)(int))dlsym(dlopen("{runtime}", RTLD_NOW), "set"))(7);'
    body = f"{use} start();" if when == "before" else f"start(); {use}"
    assert apart(linux, host(linux, f"int main() {{ {body} }}", *llvms[0])) == ["7 7"]


def test_variable_that_cpp_merges_is_one_and_any_other_is_not(linux, llvms):
    merged = """__asm__(".data; .type one, @gnu_unique_object; .size one, 4; one: .long 1; .text");
    extern int one; int own = 1;"""
    runtime = library(linux, "rt", "libruntime.so", merged + "void set(int n) { one = own = n; }")
    driver(linux, "a", merged + '@ printf("%d %d\\n", one, own);', *linked_to(runtime), *llvms[1])
    code = f'int main() {{ ((void (*)(int))dlsym(dlopen("{runtime}", 2), "set"))(7); start(); }}'
    assert apart(linux, host(linux, code, *llvms[0])) == ["7 1"]


def test_runtime_that_the_driver_opens_is_the_programs(linux, llvms):
    runtime = library(linux, "rt", "libruntime.so.1", STATE)
    code = '@ printf("%d\\n", *(int *)dlsym(dlopen("libruntime.so.1", RTLD_NOW), "state"));'
    driver(linux, "a", code, *llvms[1])
    program = host(linux, "int main() { set(7); start(); }", *llvms[0], *linked_to(runtime))
    assert apart(linux, program) == ["7"]


def test_what_depends_on_the_clash_is_copied_unless_the_user_shares_it(linux):
    runtime = library(linux, "rt", "libruntime.so.1", STATE, *linked_to(fake_llvm(linux, 1)))
    outer = library(linux, "rt", "libouter.so", "int outer;", *linked_to(runtime))
    code = 'extern int state, outer; @ printf("seen=%d%d\\n", state, outer);'
    driver(linux, "a", code, *linked_to(outer, runtime))
    code = "extern int outer; int main() { set(7); outer = 8; start(); }"
    program = host(linux, code, *linked_to(outer, runtime))
    shares = {None: "00", "libother*": "00", "libouter.so": "08", "x,libruntime.*": "78", "*": "78"}
    for share, seen in shares.items():
        result = linux.execute([program], CLSHIM_ISOLATE="a", CLSHIM_ISOLATE_SHARE=share)
        assert (share, result.values["seen"]) == (share, seen)


@pytest.mark.parametrize("is_private", [False, True])
def test_search_path_and_preloaded_hook_still_choose(linux, llvms, is_private):
    needs = llvms[1] if is_private else []
    stock = returning(linux, "stock", "librt2.so.1", 1, *needs)
    mine = returning(linux, "mine", "librt2.so.1", 2, *needs)
    hook = returning(linux, "hook", "libhook.so", 3)
    code = """int which(void);
    @ printf("%d %d\\n", which(), ((int (*)(void))dlsym(RTLD_DEFAULT, "which"))());"""
    driver(linux, "a", code, *llvms[1], *linked_to(stock))
    program = host(linux, "int main() { start(); }", *llvms[0])
    assert apart(linux, program) == ["1 1"]
    assert apart(linux, program, LD_LIBRARY_PATH=mine.parent) == ["2 2"]
    assert apart(linux, program, LD_PRELOAD=hook) == ["3 3"]


def test_shared_library_calls_back_into_the_driver_and_inherits_its_rpath(linux, llvms):
    returning(linux, "deep", "libdeep.so", 4)
    calls = library(linux, "deep", "libcalls.so", "int back(void); int call() { return back(); }")
    code = 'int opens(void) { return ((int (*)())dlsym(dlopen("libdeep.so", 2), "which"))(); }'
    opens = library(linux, "deep", "libopens.so", code)
    code = """int call(void), opens(void); int back(void) { return 5; }
    @ printf("%d %d\\n", call(), opens());"""
    rpath = f"-Wl,--disable-new-dtags,-rpath,{calls.parent}"
    driver(linux, "a", code, calls, opens, *llvms[1], rpath)
    assert apart(linux, host(linux, "int main() { start(); }", *llvms[0])) == ["5 4"]


def test_library_without_versions_serves_a_driver_that_asks_for_some(linux, llvms):
    code = 'int which(void) { return getenv("NONE") ? 0 : %d; }'
    built = library(linux, "built", "libterm.so", code % 1, versions="T1 { *; };")
    bare = library(linux, "bare", "libterm.so", code % 2)
    driver(linux, "a", 'int which(void); @ printf("%d\\n", which());', built, *llvms[1])
    program = host(linux, "int main() { start(); }", *llvms[0])
    assert apart(linux, program, LD_LIBRARY_PATH=bare.parent) == ["2"]


def test_symbol_of_another_version_in_the_host_is_not_taken(linux, llvms):
    code = "int which(void) { return %d; }"
    one = library(linux, "v", "libv.so.1", code % 1, versions="V1 { *; };")
    two = library(linux, "v", "libv.so.2", code % 2, versions="V2 { *; };")
    driver(linux, "a", 'int which(void); @ printf("%d\\n", which());', *linked_to(two), *llvms[1])
    program = host(linux, "int main() { start(); }", *llvms[0], *linked_to(one))
    assert apart(linux, program) == ["2"]


def test_request_separates_a_library_whose_function_the_program_has_too(linux):
    own = returning(linux, "own", "libown.so", 1)
    driver(linux, "a", 'int which(void); @ printf("which=%d\\n", which());', *linked_to(own))
    program = host(linux, "int which(void) { return 2; } int main() { start(); }")
    seen = [linux.execute([program], CLSHIM_ISOLATE=s).values["which"] for s in ("auto", "a")]
    assert seen == ["2", "1"]


@pytest.mark.parametrize("setting", ["a", "b", "*"])
def test_request_separates_a_library_that_two_drivers_use(linux, setting):
    common = library(linux, "common", "libcommon.so", "int uses;")
    for name in "ab":
        driver(linux, name, 'extern int uses; @ printf("uses=%d\\n", ++uses);', *linked_to(common))
    assert run(linux, CLSHIM_ISOLATE=setting).all("uses") == ["1", "1"]


def test_second_copy_of_a_driver_keeps_its_own_libraries(linux):
    for number, name in enumerate("ab"):
        core = returning(linux, name, "libcore.so", number)
        code = 'int which(void); @ printf("which=%d\\n", which());'
        driver(linux, name, code, *linked_to(core), soname="libsame.so")
    assert run(linux).all("which") == ["0", "1"]


@pytest.mark.parametrize("driver_needs_it", [False, True])
def test_plug_in_gets_the_newer_library_that_it_needs(linux, driver_needs_it):
    code = "int base(void) { return 1; }"
    old = library(linux, "old", "libdep.so.1", code, versions="V1 { *; };")
    code += "int later(void) { return 2; }"
    new = library(linux, "new", "libdep.so.1", code, versions="V1 { base; }; V2 { later; };")
    code = "int later(void); int work(void) { return later(); }"
    plug = library(linux, "plug", "libplug.so", code, *linked_to(new))
    code = f'@ printf("work=%d\\n", ((int (*)())dlsym(dlopen("{plug}", 2), "work"))());'
    driver(linux, "a", code, *(linked_to(new) if driver_needs_it else []))
    assert run(linux, "host_opens", "global", old, CLSHIM_ISOLATE="a").values["work"] == "2"


@pytest.mark.parametrize(("share", "wanted"), [(None, "2"), ("libdep*", "1")])
def test_library_that_the_user_shares_stays_though_it_lacks_something(linux, share, wanted):
    old = returning(linux, "old", "libdep.so", 1)
    new = library(linux, "new", "libdep.so", "int which(void) { return 2; } void later(void) {}")
    code = "void later(void); void never(void) { later(); } int which(void);"
    code += '@ printf("which=%d\\n", which());'
    driver(linux, "a", code, *linked_to(new), "-Wl,-z,lazy")
    result = run(linux, "host_opens", "local", old, CLSHIM_ISOLATE="a", CLSHIM_ISOLATE_SHARE=share)
    assert result.values["which"] == wanted


def test_private_plug_in_may_need_any_part_of_glibc(linux, llvms):
    code = """#include <resolv.h>
    #include <math.h>
    #include <errno.h>
    void work(void) {
        volatile double zero = 0; unsigned char bytes[] = {1, 2};
        errno = 0; zero = log(zero);
        printf("%d %d\\n", errno == ERANGE, ns_get16(bytes));
    }"""
    parts = ["-w", "-lresolv", "-lm", "-lanl", "-lutil", "-lBrokenLocale", "-l:libnss_compat.so.2"]
    plug = library(linux, "plug", "libplug.so", code, *parts, *llvms[1])
    driver(linux, "a", f'@ ((void (*)())dlsym(dlopen("{plug}", RTLD_NOW), "work"))();', *llvms[1])
    assert apart(linux, host(linux, "int main() { start(); }", *llvms[0])) == ["1 258"]


def test_destructors_run_from_the_program_down(linux, llvms):
    shared = library(linux, "s", "libshared.so", SAYS.format("shared"))
    lower = library(linux, "p", "liblower.so", SAYS.format("lower"), *llvms[1], *linked_to(shared))
    upper = library(linux, "p", "libupper.so", SAYS.format("upper"), *linked_to(lower))
    driver(linux, "a", SAYS.format("driver") + "@", *linked_to(lower, upper))
    user = library(linux, "u", "libuser.so", SAYS.format("user"))
    code = SAYS.format("program") + "int main() { start(); }"
    program = host(linux, code, *linked_to(user, shared), *llvms[0])
    assert apart(linux, program) == ["program", "user", "driver", "upper", "lower", "shared"]


def test_driver_may_open_a_plug_in_for_the_programs_destructor(linux, llvms):
    code = f"""
    __attribute__((constructor)) static void begin(void) {{ puts("begun"); }}
    static void open_plug(void) {{ printf("%d\\n", !!dlopen("{linux.root}/p/libplug.so", 2)); }}
    void keep(void (*)(void)); @ keep(open_plug);"""
    library(linux, "p", "libplug.so", "", driver(linux, "a", code, *llvms[1]))
    code = """static void (*kept)(void); void keep(void (*f)(void)) { kept = f; }
    __attribute__((destructor)) static void end(void) { kept(); } int main() { start(); }"""
    assert apart(linux, host(linux, code, *llvms[0])) == ["begun", "1"]


UNWINDING = """
#include <execinfo.h>
#include <mutex>
struct Guard { ~Guard() { puts("unwound"); } };
static struct Early { Early() { try { throw 1; } catch (int) { puts("constructor"); } } } early;
static void *wait(void *) { Guard guard; for (;;) pause(); }
extern "C" void work(void (*callback)(void), void *caller) {
    static std::once_flag once;
    try { std::call_once(once, [] { throw 1; }); } catch (int) { puts("once"); }
    pthread_t thread;
    pthread_create(&thread, nullptr, wait, nullptr);
    pthread_cancel(thread);
    pthread_join(thread, nullptr);
    void *frames[16];
    for (int i = backtrace(frames, 16); i--;) if (frames[i] == caller) puts("traced");
    Guard guard;
    callback();
}
"""
UNWINDING_HOST = """
static void (*work)(void (*)(void), void *);
extern "C" void keep(void (*function)(void (*)(void), void *)) { work = function; }
static void call() { work([] { throw 5; }, __builtin_return_address(0)); }
int main() { start(); try { call(); } catch (int n) { printf("caught %d\\n", n); } }
"""


@pytest.mark.parametrize("how", ["linked", "opened"])
def test_unwinding_passes_the_driver_beside_condas_libgcc(linux, llvms, how):
    (linux.root / "env").mkdir()
    shutil.copy(real.conda() / "lib/libgcc_s.so.1", linux.root / "env")
    part = linux.root / "libpart.so"
    command = ["g++", "-shared", "-fPIC", "-xc++", "-", "-xnone", "-Wl,--no-as-needed", *llvms[1]]
    output_of(*command, "-o", part, input=HEADERS + UNWINDING)
    code = f'void keep(void *); @ keep(dlsym(dlopen("{part}", RTLD_NOW), "work"));'
    driver(linux, "a", code, *llvms[1], *([part] if how == "linked" else []))
    program = host(linux, UNWINDING_HOST, *llvms[0], language="c++")
    wanted = ["constructor", "once", "unwound", "traced", "unwound", "caught 5"]
    assert apart(linux, program, LD_LIBRARY_PATH=linux.root / "env") == wanted


FLAGS = """
#include <link.h>
int supplied(void);
static int call(void *library, char *name) { return ((int (*)(void))dlsym(library, name))(); }
static int is_loaded(char *name) {
    void *library = dlopen(name, RTLD_LAZY | RTLD_NOLOAD);
    return library && !dlclose(library);
}
static int count(struct dl_phdr_info *object, size_t size, void *name) {
    return strstr(object->dlpi_name, name) != NULL;
}
#define SHOW(value) printf("%s: %d\\n", #value, (int)(value))
@
SHOW(is_loaded("libone.so"));
void *one = dlopen("libone.so", RTLD_NOW);
SHOW(is_loaded("libone.so") + dl_iterate_phdr(count, "libone") + dl_iterate_phdr(count, "OpenCL"));
SHOW(!dlsym(RTLD_DEFAULT, "which"));
SHOW(!dlclose(one) && !is_loaded("libone.so"));
dlclose(dlopen("libone.so", RTLD_NOW | RTLD_GLOBAL));
one = dlopen("libone.so", RTLD_NOW);
SHOW(!dlsym(RTLD_DEFAULT, "which"));
SHOW(!dlopen("libuser.so", RTLD_NOW) && strstr(dlerror(), "undefined symbol: which"));
SHOW(!dlclose(dlopen("libuser.so", RTLD_LAZY)));
SHOW(one == dlopen("libone.so", RTLD_NOW | RTLD_NOLOAD | RTLD_GLOBAL));
dlopen("liblate.so", RTLD_NOW | RTLD_GLOBAL);
SHOW(call(RTLD_DEFAULT, "which") + supplied());
SHOW(call(dlopen("libuser.so", RTLD_NOW), "use"));
SHOW(call(dlopen("libtwo.so", RTLD_NOW), "use"));
SHOW(call(dlopen("libdeep.so", RTLD_NOW | RTLD_DEEPBIND), "use"));
SHOW(!dlclose(dlopen("libstays.so", RTLD_NOW | RTLD_NODELETE)) && is_loaded("libstays.so"));
SHOW(!dlopen("libnone.so", RTLD_NOW) && strstr(dlerror(), "libnone.so: cannot open"));
SHOW(!dlopen("libone.so", 0) && dlerror());
"""


@pytest.mark.parametrize("is_private", [False, True])
def test_each_flag_of_dlopen_keeps_its_meaning(linux, llvms, is_private):
    use = "int use(void) { return which(); }"
    sources = {
        "one": "int which(void) { return 1; }",
        "late": "int supplied(void) { return 10; }",
        "user": "int which(void);" + use,
        "two": "int which(void) { return 2; }" + use,
        "deep": "int which(void) { return 3; }" + use,
        "stays": "",
    }
    for name, code in sources.items():
        library(linux, "p", f"lib{name}.so", code, *(llvms[1] if is_private else []))
    driver(linux, "a", FLAGS, *llvms[1], "-Wl,-z,lazy,-rpath,$ORIGIN/../p")
    lines = apart(linux, host(linux, "int main() { start(); }", *llvms[0]))
    assert " ".join(line.split()[-1] for line in lines) == "0 3 1 1 1 1 1 1 11 1 1 3 1 1 1"


def test_threads_open_and_close_libraries_at_once(linux, llvms):
    state = library(linux, "p", "libstate.so", STATE)
    code = "extern __thread int local; void set(int); int use(int n) { set(n); return local; }"
    library(linux, "p", "libprivate.so", code, *llvms[1], *linked_to(state))
    library(linux, "p", "libshared.so", code, *linked_to(state))
    code = """static void *churn(void *name) {
        long right = 0;
        for (int i = 0; i < 150; i++) {
            void *library = dlopen(name, RTLD_NOW);
            right += ((int (*)(int))dlsym(library, "use"))(i) == i && !dlopen("libEGL.so.99", 2);
            dlclose(library);
        }
        return (void *)right;
    }
    @ pthread_t threads[4]; void *right;
    for (int i = 0; i < 4; i++)
        pthread_create(&threads[i], 0, churn, i % 2 ? "libprivate.so" : "libshared.so");
    for (int i = 0; i < 4; i++) pthread_join(threads[i], &right), printf("%ld\\n", (long)right);"""
    driver(linux, "a", code, *llvms[1], "-Wl,-rpath,$ORIGIN/../p")
    assert apart(linux, host(linux, "int main() { start(); }", *llvms[0])) == ["150"] * 4


def test_file_is_known_after_the_path_it_was_opened_by_has_changed_its_meaning(linux):
    llvm = fake_llvm(linux, 1)
    path = driver(linux, "a", "@", *linked_to(llvm))
    for opened, setting in ((llvm, "auto"), (path, "*")):
        name = opened.relative_to(linux.root)
        code = f'int main() {{ dlopen("./{name}", RTLD_NOW | RTLD_GLOBAL); chdir("/"); start(); }}'
        result = linux.execute([host(linux, code)], CLSHIM_LOG="info", CLSHIM_ISOLATE=setting)
        assert (isolated(result), "loading" in result.err) == ({}, True)


def test_library_that_was_upgraded_under_the_program_is_not_the_loaded_one(linux):
    code = "int base(void) { return 1; }"
    old = library(linux, "lib", "libdep.so.1", code, versions="V1 { *; };")
    code += "int later(void) { return 2; }"
    new = library(linux, "new", "libdep.so.1", code, versions="V1 { base; }; V2 { later; };")
    code = 'int later(void); @ printf("later=%d\\n", later());'
    driver(linux, "a", code, new, f"-Wl,-rpath,{old.parent}")
    program = host(linux, f'int main() {{ rename("{new}", "{old}"); start(); }}', *linked_to(old))
    assert linux.execute([program]).values == {"later": "2"}


def test_warning_tells_of_isolation_on_foresight_alone(linux, llvms):
    driver(linux, "a", "@", *llvms[1])
    program = host(linux, "int main() { start(); }", *llvms[0])
    reason = f"it brings libLLVM-2.so, and would bind to the one in {llvms[0][0]}"
    assert isolated(linux.execute([program], CLSHIM_LOG="warn")) == {"a": reason}
    assert linux.execute([program], CLSHIM_LOG="warn", CLSHIM_ISOLATE="a").err == ""
    assert linux.execute([program]).err == ""


@pytest.mark.parametrize("order", ["ab", "ba"])
@pytest.mark.parametrize(
    ("others", "absent", "wanted"),
    [
        ("libpart.so.2", "", "1"),
        ("libpart-2.so", "", "1"),
        ("libother.so", "", "2"),
        ("libpart.so.2", "int absent(void); int never(void) { return absent(); }", "2"),
    ],
)
def test_driver_is_bound_at_once_beside_another_version(linux, order, others, absent, wanted):
    """The other driver makes its library global once both are loaded."""
    own, other = returning(linux, "own", "libpart.so.1", 1), returning(linux, "other", others, 2)
    code = 'int which(void); void late(void) { printf("which=%d\\n", which()); } @'
    path = driver(linux, order[0], absent + code, *linked_to(own), "-Wl,-z,lazy")
    driver(linux, order[1], "@", *linked_to(other))
    code = f"""int main() {{ start(); dlopen("{other}", RTLD_NOW | RTLD_GLOBAL);
        ((void (*)())dlsym(dlopen("{path}", RTLD_LAZY), "late"))(); }}"""
    assert linux.execute([host(linux, code)]).values == {"which": wanted}


def test_driver_with_a_function_that_nothing_defines_is_opened_once(linux):
    """Before glibc 2.31, a second attempt crashes on what the first has left half loaded."""
    driver(linux, "a", "int absent(void); int never(void) { return absent(); } @", "-Wl,-z,lazy")
    result = run(linux, LD_DEBUG="files")
    assert (result.platforms, result.err.count("liba.so.1 [0];  generating link map")) == (["a"], 1)


def test_plug_in_may_be_opened_by_the_last_call_of_a_function_that_the_host_calls(linux, llvms):
    returning(linux, "p", "libplug.so", 6, *llvms[1])
    code = """static void *open_plug(void) { return dlopen("libplug.so", RTLD_NOW); }
    void keep(void *); @ keep(open_plug);"""
    driver(linux, "a", code, "-O2", *llvms[1], "-Wl,-rpath,$ORIGIN/../p")
    code = """static void *(*kept)(void); void keep(void *f) { kept = f; }
    int main() { start(); printf("which=%d\\n", ((int (*)())dlsym(kept(), "which"))()); }"""
    assert linux.execute([host(linux, code)], CLSHIM_ISOLATE="a").values == {"which": "6"}


EGL_PROGRAM = """
#include <EGL/egl.h>
#include <GLES3/gl3.h>
#define main example
#include "%s"
#undef main
int main(void) {
    EGLDisplay display = eglGetPlatformDisplay(0x31DD, EGL_DEFAULT_DISPLAY, NULL);
    EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_NONE};
    GLuint target, frame;
    unsigned char pixel[4];
    eglInitialize(display, NULL, NULL);
    eglMakeCurrent(display, NULL, NULL, eglCreateContext(display, NULL, NULL, version));
    glGenRenderbuffers(1, &target);
    glBindRenderbuffer(GL_RENDERBUFFER, target);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, 1, 1);
    glGenFramebuffers(1, &frame);
    glBindFramebuffer(GL_FRAMEBUFFER, frame);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, target);
    int status = example();
    glClearColor(1, 0, 1, 0);
    glClear(GL_COLOR_BUFFER_BIT);
    glReadPixels(0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, pixel);
    printf("%%d %%d %%d %%.8s\\n", pixel[0], pixel[1], pixel[2], glGetString(GL_RENDERER));
    return status;
}
"""


def test_egl_program_runs_a_kernel_on_a_driver_that_its_llvm_gets_isolated(linux):
    real.use_drivers(linux)
    linux.register("a", real.conda() / "lib/libpocl.so.2")
    path, loader = linux.root / "egl", linux.target.loader
    inputs = ["-lEGL", "-lGLESv2", loader, f"-Wl,-rpath,{loader.parent}"]
    source = EGL_PROGRAM % (SOURCE / "examples/saxpy.c")
    output_of("cc", "-w", "-xc", "-", "-xnone", *inputs, "-o", path, input=source)
    result = linux.execute([path], CLSHIM_LOG="warn", LIBGL_ALWAYS_SOFTWARE=1, timeout=300)
    assert result.lines == ["Portable Computing Language: correct", "255 0 255 llvmpipe"]
    assert isolated(result)["a"].startswith("it brings libLLVM")
