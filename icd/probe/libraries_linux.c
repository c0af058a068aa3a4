#include "libraries.h"

#include "array.h"
#include "linux/image.h"
#include "news.h"
#include "os_thread.h"
#include "text.h"

#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <unistd.h>

enum {
    LOOK_EVERY_MS = 200,
    HANDLER_STACK = 128 * 1024,
};

static void tell(const char *path)
{
    if (*path && !text_starts_with(path, "/proc/") && access(path, F_OK) == 0)
        news_tell(PROBE_LIBRARY, path);
}

static bool tell_image(void *context, const struct os_image *image)
{
    (void)context;
    if (!image->is_program)
        tell(image->file);
    return false;
}

/* "7f00-7f10 r-xp 00000000 08:01 12 /usr/lib/libx.so.1.2". Data such as a shader cache may change
 * in every run, and so only code counts. */
static void tell_mapping(const char *line)
{
    const char *permissions = strchr(line, ' ');
    const char *path = strchr(line, '/');

    if (permissions && path && text_starts_with(permissions, " r-x"))
        tell(path);
}

/* This may run in a signal's handler, and so allocates nothing. */
static void tell_mappings(void)
{
    int file = open("/proc/self/maps", O_RDONLY | O_CLOEXEC);
    char data[4096];
    char buffer[NEWS_LONGEST_NAME];
    struct text line = TEXT_IN(buffer);

    if (file < 0)
        return;
    for (ssize_t size; (size = read(file, data, sizeof data)) > 0;) {
        for (ssize_t i = 0; i < size; i++) {
            if (data[i] != '\n') {
                text_add_char(&line, data[i]);
                continue;
            }
            tell_mapping(text_string(&line));
            line.length = 0;
        }
    }
    close(file);
}

/* The mappings include those of isolated drivers. The linker's list has the names before their
 * links were followed, which show it when a link is pointed at another file. */
void libraries_tell(void)
{
    tell_mappings();
    image_visit_all(tell_image, NULL);
}

static void tell_and_die(int number)
{
    libraries_tell();
    (void)raise(number);
}

static void *keep_telling(void *unused)
{
    for (;;) {
        os_sleep_ms(LOOK_EVERY_MS);
        libraries_tell();
    }
    return unused;
}

static void watch_for_crashes(void)
{
    static const int crashes[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP};
    static char stack[HANDLER_STACK];
    struct sigaction action = {.sa_handler = tell_and_die,
                               .sa_flags = (int)(SA_RESETHAND | SA_ONSTACK)};

    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
    for (size_t i = 0; i < COUNT_OF(crashes); i++)
        sigaction(crashes[i], &action, NULL);
}

/* The thread takes none of a driver's signals. */
static void watch_for_hangs(void)
{
    sigset_t all, earlier;
    pthread_t thread;

    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &earlier);
    if (pthread_create(&thread, NULL, keep_telling, NULL) == 0)
        pthread_detach(thread);
    pthread_sigmask(SIG_SETMASK, &earlier, NULL);
}

void libraries_watch(void)
{
    watch_for_crashes();
    watch_for_hangs();
    (void)atexit(libraries_tell);
}
