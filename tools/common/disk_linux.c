/* The steps of an installation, on POSIX. */
#include "disk.h"

#include "console.h"
#include "files.h"
#include "os_file.h"
#include "os_path.h"
#include "pool.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    MOST_LINKS = 40,
    LARGEST_FILE = 1024 * 1024 * 1024,
};

static bool fail(struct cause *cause)
{
    bool is_refused = (errno == EACCES || errno == EPERM) && geteuid() != 0;

    return cause_set(cause, "%s%s", strerror(errno), is_refused ? ". Run it as root" : "");
}

static const char *link_target(const char *path)
{
    char target[PATH_MAX];
    ssize_t length = readlink(path, target, sizeof target);

    if (length > 0)
        return format("%.*s", (int)length, target);
    return NULL;
}

const char *disk_path(const char *base, const char *relative, bool follows_last)
{
    const char *top = strcmp(base, "/") == 0 ? "" : base, *path = top;

    for (int links = 0; *(relative += strspn(relative, "/"));) {
        const char *name = format("%.*s", (int)strcspn(relative, "/"), relative);
        const char *next = format("%s/%s", path, name), *target;

        relative += strlen(name);
        if (strcmp(name, "..") == 0) {
            if (strlen(path) > strlen(top))
                path = format("%.*s", (int)(strrchr(path, '/') - path), path);
        } else if ((*relative || follows_last) && (target = link_target(next))) {
            if (++links > MOST_LINKS)
                return format("%s/(a loop of links)/%s", top, name);
            relative = format("%s%s", target, relative);
            if (*target == '/')
                path = top;
        } else if (strcmp(name, ".") != 0) {
            path = next;
        }
    }
    if (*path)
        return path;
    return "/";
}

struct content disk_read(const char *path)
{
    struct content content = {CONTENT_LINK, link_target(path), 0};
    struct cause cause;

    if (content.data)
        return (struct content){CONTENT_LINK, content.data, strlen(content.data)};
    if (os_file_kind(path) == OS_FILE_MISSING)
        return (struct content){0};
    content.kind = CONTENT_CODE;
    content.data = keep(os_file_read(path, LARGEST_FILE, &content.size, &cause));
    if (content.data)
        return content;
    return (struct content){CONTENT_UNREADABLE, format("%s", cause.text), 0};
}

bool disk_may_be_code(const char *path)
{
    return access(path, X_OK) == 0 || strstr(os_path_name(path), ".so");
}

void disk_begin(const char *folder)
{
    int file = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);

    if (file >= 0)
        flock(file, LOCK_EX);
}

/* The mode is set outright, since root's umask may be one that would hide the file from users. */
static bool write_file(const char *path, struct content content, mode_t mode, struct cause *cause)
{
    int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    ssize_t count = file;

    for (size_t done = 0; count >= 0 && done < content.size; done += (size_t)count)
        count = write(file, content.data + done, content.size - done);
    if (count >= 0)
        fchmod(file, mode);

    bool is_done = (count >= 0 && fsync(file) == 0) || fail(cause);
    if (file >= 0)
        close(file);
    return is_done;
}

bool disk_write(const char *path, struct content content, struct cause *cause)
{
    if (content.kind == CONTENT_LINK)
        return symlink(content.data, path) == 0 || fail(cause);
    return write_file(path, content, content.kind == CONTENT_TEXT ? 0644 : 0755, cause);
}

/* A second name keeps the owner, times and attributes too. */
bool disk_duplicate(const char *from, const char *path, struct cause *cause)
{
    struct stat status;

    if (linkat(AT_FDCWD, from, AT_FDCWD, path, 0) == 0)
        return true;
    if (lstat(from, &status) != 0)
        return fail(cause);

    struct content content = disk_read(from);
    if (content.kind == CONTENT_LINK)
        return disk_write(path, content, cause);
    if (content.kind != CONTENT_CODE)
        return fail(cause);
    return write_file(path, content, status.st_mode & 0777, cause);
}

/* So that the steps also reach the disk in their order. */
static bool settle(const char *path)
{
    int folder = open(folder_of(path), O_RDONLY | O_DIRECTORY | O_CLOEXEC);

    if (folder >= 0) {
        fsync(folder);
        close(folder);
    }
    return true;
}

bool disk_replace(const char *from, const char *to, struct cause *cause)
{
    if (rename(from, to) == 0)
        return settle(to);
    return fail(cause);
}

bool disk_remove(const char *path, struct cause *cause)
{
    if (unlink(path) == 0)
        return settle(path);
    return errno == ENOENT || fail(cause);
}

bool disk_make_folder(const char *path, struct cause *cause)
{
    mode_t mask = umask(022);
    bool is_done = mkdir(path, 0755) == 0 || errno == EEXIST || fail(cause);

    umask(mask);
    return is_done;
}

bool disk_remove_folder(const char *path)
{
    return rmdir(path) == 0;
}

int disk_swap(char **args)
{
    (void)args;
    return usage_error("there is no command swap");
}
