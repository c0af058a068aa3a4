#include "oclgrind_log.h"

#include "common/string_list.h"
#include "common/system.h"
#include "os_program.h"
#include "worker.h"

static const char *path;

void oclgrind_log_start(void)
{
    path = format("%s/oclgrind.log", worker.scratch);
    system_remove(path);
    os_program_set("OCLGRIND_LOG", path);
    os_program_set("OCLGRIND_DATA_RACES", "1");
    os_program_set("OCLGRIND_MAX_ERRORS", "1000000");
}

bool oclgrind_log_has_news(void)
{
    static long read_so_far;
    char start[1024];
    size_t size = 0;
    FILE *log = system_open(path, "rb");

    if (!log)
        return false;
    if (fseek(log, read_so_far, SEEK_SET) == 0)
        size = fread(start, 1, sizeof start - 1, log);
    start[size] = '\0';
    os_program_say(start);
    if (fseek(log, 0, SEEK_END) == 0)
        read_so_far = ftell(log);
    (void)fclose(log);
    return size > 0;
}
