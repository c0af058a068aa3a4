#include "search.h"

#include "elf_file.h"
#include "heap.h"
#include "image.h"
#include "os_path.h"
#include "text.h"

#include <dlfcn.h>
#include <sys/auxv.h>

#ifdef __GLIBC__
static void *handle_of(const char *user)
{
    struct os_image self;

    if (!user && os_image_at((const void *)handle_of, &self) && !self.is_program)
        user = self.file;
    if (user && !*user)
        user = NULL;

    void *handle = dlopen(user, RTLD_LAZY | RTLD_NOLOAD);
    if (!handle)
        dlerror();
    return handle;
}

/* The RPATHs, LD_LIBRARY_PATH, the RUNPATH and the system's folders. For the caller to free. */
static Dl_serinfo *folders_of(const char *user)
{
    void *handle = handle_of(user);
    Dl_serinfo size, *folders = NULL;

    if (!handle)
        return NULL;
    if (dlinfo(handle, RTLD_DI_SERINFOSIZE, &size) == 0)
        folders = heap_zeroed(size.dls_size + sizeof size, 1);
    if (folders) {
        folders->dls_size = size.dls_size;
        folders->dls_cnt = size.dls_cnt;
        if (dlinfo(handle, RTLD_DI_SERINFO, folders) != 0)
            folders->dls_cnt = 0;
    }
    dlclose(handle);
    return folders;
}

/* The system's folders end glibc's list, but are not marked. They are /lib and /usr/lib, and before
 * those any that the distribution keeps one architecture's libraries in. */
static bool is_systems(const char *folder)
{
    if (text_starts_with(folder, "/usr/"))
        folder += strlen("/usr");
    if (!text_starts_with(folder, "/lib"))
        return false;

    const char *inner = strchr(folder + 1, '/');
    return !inner || (strstr(inner, "-linux-") && !strchr(inner + 1, '/'));
}

/* The first of the system's folders is /$LIB, or /usr/$LIB. */
static const char *lib_in(const char *folder)
{
    return strstr(folder, "/lib") + 1;
}

void search_process_begin(struct search_process *process, const char *user,
                          struct os_stamp_memo *memo)
{
    Dl_serinfo *folders = folders_of(user);

    *process = (struct search_process){
        .rules = {.cache = memo, .platform = (const char *)getauxval(AT_PLATFORM)},
        .folders = folders};
    if (folders)
        process->names = heap_zeroed(folders->dls_cnt + 1, sizeof *process->names);
    if (!process->names)
        return;

    const Dl_serpath *list = folders->dls_serpath;
    size_t count = folders->dls_cnt, own = count;
    for (size_t i = 0; i < count; i++)
        process->names[i] = list[i].dls_name;
    while (own && is_systems(list[own - 1].dls_name))
        own--;
    process->rules.running = (struct search_list){process->names, own};
    process->rules.defaults = (struct search_list){process->names + own, count - own};
    if (own < count)
        process->rules.lib = lib_in(list[own].dls_name);
}

static bool count_if_next(void *context, const struct search_place *place)
{
    struct search_rules *rules = context;

    if (rules->rpath_count == rules->running.count)
        return true;

    /* The path is a folder, and a slash. */
    const char *next = rules->running.items[rules->rpath_count];
    if (!text_starts_with(place->path, next))
        return false;

    const char *rest = place->path + strlen(next);
    if (!rest[strspn(rest, "/")])
        rules->rpath_count++;
    return false;
}

/* Nor does glibc mark where the program's RPATH ends. */
static void count_programs_rpath(struct search_rules *rules)
{
    struct os_image image;
    struct elf elf;

    if (!os_image_at((const void *)getauxval(AT_PHDR), &image))
        return;
    image_read(&image, &elf);

    struct search_user program = {.rpath = elf_name(&elf, ELF_RPATH)};
    if (!program.rpath || elf_name(&elf, ELF_RUNPATH))
        return;

    char *path = os_path_resolve("/proc/self/exe");
    program.path = path;
    search_run(&(struct search){rules, "", &program, count_if_next, rules}, SEARCH_OWN_PATH);
    free(path);
}

/* The C library has no search path of its own. */
void search_process_begin_for_file(struct search_process *process, struct os_stamp_memo *memo)
{
    search_process_begin(process, "libc.so.6", memo);
    count_programs_rpath(&process->rules);
}
#else
/* musl does not tell its list, so this one leaves out the RPATHs of what is loaded, and
 * /etc/ld-musl-ARCH.path. */
void search_process_begin(struct search_process *process, const char *user,
                          struct os_stamp_memo *memo)
{
    static const char *const defaults[] = {"/lib", "/usr/local/lib", "/usr/lib"};

    (void)user;
    *process = (struct search_process){.rules = {.is_musl = true,
                                                 .cache = memo,
                                                 .library_path = getenv("LD_LIBRARY_PATH"),
                                                 .defaults = {defaults, COUNT_OF(defaults)}}};
}

void search_process_begin_for_file(struct search_process *process, struct os_stamp_memo *memo)
{
    search_process_begin(process, NULL, memo);
}
#endif

void search_process_end(struct search_process *process)
{
    free(process->folders);
    free(process->names);
}

struct path_visit {
    search_visitor *visit;
    void *context;
};

static bool visit_path(void *context, const struct search_place *place)
{
    const struct path_visit *caller = context;

    return caller->visit(caller->context, place->path);
}

bool search_library(const char *name, const char *user, struct os_stamp_memo *memo,
                    search_visitor *visit, void *context)
{
    struct path_visit caller = {visit, context};
    struct search_process process;

    search_process_begin(&process, user, memo);

    bool is_over =
        search_run(&(struct search){&process.rules, name, NULL, visit_path, &caller}, SEARCH_ALL);
    search_process_end(&process);
    return is_over;
}

static bool keep_if_it_fits(void *found, const char *path)
{
    if (!elf_file_fits(path))
        return false;
    *(char **)found = text_copy(path);
    return true;
}

char *os_library_find(const char *name)
{
    struct os_stamp_memo memo = {0};
    char *found = NULL;

    if (strchr(name, '/') && !strchr(name, '$'))
        keep_if_it_fits(&found, name);
    else
        search_library(name, NULL, &memo, keep_if_it_fits, &found);
    free(memo.data);
    return found;
}
