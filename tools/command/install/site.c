#include "site.h"

#include "common/binaries/own_files.h"
#include "common/binaries/reader.h"
#include "common/console.h"
#include "common/files.h"
#include "common/pool.h"
#include "common/system.h"
#include "discovery/displaced.h"
#include "install_record.h"
#include "os_file.h"
#include "os_path.h"
#include "probe/probe.h"

#include <stdlib.h>

struct job {
    const struct site *site;
    bool is_dry_run;
    struct install_record record;
    struct cause cause;
};

/* A file, and the two names beside it. Neither looks like a library or a setting to the system. */
struct spot {
    const char *path, *backup, *scratch;
    struct content now;
};

void site_add(struct site *site, const char *path, struct content content, bool is_switch)
{
    if (content.kind == CONTENT_NONE || content.kind == CONTENT_UNREADABLE)
        site->fault = format("the %s that belongs with this command is missing. Reinstall clshim",
                             os_path_name(path));
    else if (site->count == SITE_MOST_ITEMS)
        site->fault = "it holds too many loaders";
    else
        site->items[site->count++] = (struct site_item){path, content, is_switch};
}

struct content site_add_loader(struct site *site, const char *folder, const struct binary *user)
{
    const char *loader = own_loader_for(user);
    const char *helper = NULL;

    if (loader)
        helper = keep(probe_find_helper(loader));
    if (!helper) {
        site->fault = format("there is no %s %s with this command", binary_architecture(user),
                             system_loader_name);
        return (struct content){0};
    }

    struct content library = disk_read(real_path(loader));
    site_add(site, format("%s%s", folder, os_path_name(helper)), disk_read(real_path(helper)),
             false);
    site_add(site, format("%s%s", folder, system_loader_name), library, false);
    if (system_loader_alias)
        site_add(site, format("%s%s", folder, system_loader_alias),
                 (struct content){CONTENT_LINK, system_loader_name, strlen(system_loader_name)},
                 false);
    return library;
}

static struct spot spot_of(const struct site *site, const char *relative)
{
    const char *path = disk_path(site->base, relative, false), *name = os_path_name(path);
    const char *stem = format("%.*s" DISPLACED_PREFIX "%s", (int)(name - path), path, name);

    return (struct spot){path, format("%s" DISPLACED_SUFFIX, stem), format("%s.new", stem),
                         disk_read(path)};
}

static uint64_t hash_of(struct content content)
{
    return text_hash(content.kind == CONTENT_LINK, content.data, content.size);
}

static bool is_same(struct content one, struct content other)
{
    return one.kind != CONTENT_NONE && hash_of(one) == hash_of(other);
}

static bool is_written(const struct record_entry *entry)
{
    return entry->kind == RECORD_FILE || entry->kind == RECORD_SWITCH;
}

/* Another build of clshim, copied over ours by hand, must not take the backup's place. */
static bool is_ours(const struct install_record *record, const char *relative,
                    const struct spot *spot)
{
    uint64_t hash = hash_of(spot->now);
    bool is_listed = false, matches = false;
    struct binary binary;

    for (const struct record_entry *entry = record->first; entry; entry = entry->next) {
        if (strcmp(entry->path, relative) != 0)
            continue;
        if (entry->kind == RECORD_DISPLACED && entry->hash == hash)
            return false;
        is_listed |= is_written(entry);
        matches |= is_written(entry) && entry->hash == hash;
    }
    if (spot->now.kind == CONTENT_NONE)
        return false;
    if (matches)
        return true;
    if (!is_listed || spot->now.kind != CONTENT_CODE)
        return false;
    return !binary_open(&binary, spot->path) && binary.is_clshim;
}

static bool is_foreign(const struct install_record *record, const char *relative,
                       const struct spot *spot)
{
    return spot->now.kind != CONTENT_NONE && !is_ours(record, relative, spot);
}

/* Announces a step, and says whether to take it. */
static bool step(const struct job *job, const char *verb, const char *object)
{
    if (job->is_dry_run)
        say("would %s %s", verb, object);
    else
        say("%s %s", verb, object);
    return !job->is_dry_run;
}

static void require(const struct job *job, bool is_done, const char *verb, const char *path)
{
    if (!is_done)
        exit(complain(EXIT_PROBLEMS, "cannot %s %s: %s", verb, path, job->cause.text));
}

static void discard(struct job *job, const char *path)
{
    if (disk_read(path).kind != CONTENT_NONE && step(job, "remove", path))
        require(job, disk_remove(path, &job->cause), "remove", path);
}

static void put(struct job *job, const struct spot *spot, struct content content)
{
    if (!step(job, "write", spot->path))
        return;

    bool is_done = disk_remove(spot->scratch, &job->cause) &&
                   disk_write(spot->scratch, content, &job->cause) &&
                   disk_replace(spot->scratch, spot->path, &job->cause);
    if (!is_done)
        disk_remove(spot->scratch, &(struct cause){""});
    require(job, is_done, "write", spot->path);
}

static void back_up(struct job *job, const struct spot *spot)
{
    if (step(job, "keep", format("%s as %s", spot->path, os_path_name(spot->backup))))
        require(job,
                disk_remove(spot->scratch, &job->cause) &&
                    disk_duplicate(spot->path, spot->scratch, &job->cause) &&
                    disk_replace(spot->scratch, spot->backup, &job->cause),
                "back up", spot->path);
}

static void refresh(struct job *job)
{
    if (job->site->refresh && step(job, "update", "the dynamic linker's cache"))
        require(job, job->site->refresh(job->site, &job->cause), "update",
                "the dynamic linker's cache");
}

static struct job begin(const struct site *site, bool is_dry_run)
{
    const char *path = disk_path(site->base, site->record, false);
    struct job job = {.site = site, .is_dry_run = is_dry_run};

    if (!is_dry_run)
        disk_begin(folder_of(path));

    const char *damage = record_read(&job.record, path);
    if (damage)
        exit(complain(EXIT_PROBLEMS, "cannot use %s: %s. Nothing was changed", path, damage));
    return job;
}

static void add_once(struct install_record *record, enum record_kind kind, uint64_t hash,
                     const char *path)
{
    for (const struct record_entry *entry = record->first; entry; entry = entry->next) {
        if (entry->kind == kind && entry->hash == hash && strcmp(entry->path, path) == 0)
            return;
    }
    record_append(record, kind, hash, path);
}

static void note_folders(const struct site *site, struct install_record *record, const char *path)
{
    for (const char *end = path; (end = strchr(end + 1, '/'));) {
        const char *folder = format("%.*s", (int)(end - path), path);

        if (os_file_kind(disk_path(site->base, folder, true)) == OS_FILE_MISSING)
            add_once(record, RECORD_FOLDER, 0, folder);
    }
}

/* What a file was is forgotten once it is about to be something else. */
static bool is_outdated(const struct job *job, const struct record_entry *entry)
{
    for (size_t i = 0; entry->kind != RECORD_FOLDER && i < job->site->count; i++) {
        const struct site_item *item = &job->site->items[i];

        if (strcmp(item->path, entry->path) != 0)
            continue;

        struct spot spot = spot_of(job->site, item->path);
        return is_written(entry) ||
               (is_foreign(&job->record, item->path, &spot) && !is_same(spot.now, item->content));
    }
    return false;
}

/* The record that is true both before and after each of the coming steps. */
static struct install_record plan(const struct job *job)
{
    struct install_record next = {0};

    for (const struct record_entry *entry = job->record.first; entry; entry = entry->next) {
        if (!is_outdated(job, entry))
            record_append(&next, entry->kind, entry->hash, entry->path);
    }
    for (size_t i = 0; i < job->site->count; i++) {
        const struct site_item *item = &job->site->items[i];
        enum record_kind kind = RECORD_FILE;
        struct spot spot = spot_of(job->site, item->path);
        bool is_others = is_foreign(&job->record, item->path, &spot);

        if (spot.now.kind == CONTENT_UNREADABLE)
            exit(complain(EXIT_PROBLEMS, "cannot replace %s: %s. Nothing was changed", spot.path,
                          spot.now.data));
        if (is_others && is_same(spot.now, item->content))
            continue;
        note_folders(job->site, &next, item->path);
        if (item->is_switch)
            kind = RECORD_SWITCH;
        if (is_others)
            add_once(&next, RECORD_DISPLACED, hash_of(spot.now), item->path);
        else if (spot.now.kind != CONTENT_NONE)
            add_once(&next, kind, hash_of(spot.now), item->path);
        add_once(&next, kind, hash_of(item->content), item->path);
    }
    return next;
}

static bool has_same_entries(const struct install_record *one, const struct install_record *other)
{
    struct strings lines = strings_split(record_text(one), "\n");
    struct strings others = strings_split(record_text(other), "\n");

    for (size_t i = 0; i < others.count; i++) {
        if (!strings_have(&lines, others.items[i]))
            return false;
    }
    return lines.count == others.count;
}

void site_install(const struct site *site, bool is_dry_run)
{
    struct job job = begin(site, is_dry_run);
    struct install_record next = plan(&job);
    struct spot own = spot_of(site, site->record);
    const char *text = record_text(&next);

    if (!has_same_entries(&job.record, &next))
        put(&job, &own, (struct content){CONTENT_TEXT, text, strlen(text)});
    for (const struct record_entry *entry = next.first; entry; entry = entry->next) {
        const char *path = disk_path(site->base, entry->path, true);

        if (entry->kind == RECORD_FOLDER && os_file_kind(path) == OS_FILE_MISSING &&
            step(&job, "make", path))
            require(&job, disk_make_folder(path, &job.cause), "make", path);
    }
    for (size_t i = 0; i < site->count; i++) {
        const struct site_item *item = &site->items[i];
        struct spot spot = spot_of(site, item->path);

        if (is_same(spot.now, item->content))
            continue;
        if (is_foreign(&next, item->path, &spot))
            back_up(&job, &spot);
        put(&job, &spot, item->content);
    }
    refresh(&job);
}

/* What an installer has put there since is newer than the backup, and would have replaced it. */
static void undo_file(struct job *job, const char *relative)
{
    struct spot spot = spot_of(job->site, relative);

    discard(job, spot.scratch);
    if (is_foreign(&job->record, relative, &spot)) {
        step(job, "leave", format("%s, which is not ours", spot.path));
        discard(job, spot.backup);
    } else if (disk_read(spot.backup).kind == CONTENT_NONE) {
        discard(job, spot.path);
    } else if (step(job, "restore", spot.path)) {
        require(job, disk_replace(spot.backup, spot.path, &job->cause), "restore", spot.path);
    }
}

/* The latest first. */
static struct strings paths_of(const struct install_record *record, enum record_kind kind)
{
    struct strings paths = {0}, reversed = {0};

    for (const struct record_entry *entry = record->first; entry; entry = entry->next) {
        if (entry->kind == kind && !strings_have(&paths, entry->path))
            strings_add(&paths, entry->path);
    }
    while (paths.count)
        strings_add(&reversed, paths.items[--paths.count]);
    return reversed;
}

bool site_uninstall(const struct site *site, bool is_dry_run)
{
    struct job job = begin(site, is_dry_run);
    struct strings switches = paths_of(&job.record, RECORD_SWITCH);
    struct strings files = paths_of(&job.record, RECORD_FILE);
    struct strings folders = paths_of(&job.record, RECORD_FOLDER);
    struct spot own = spot_of(site, site->record);

    /* The system must stop looking for the files before they go. */
    for (size_t i = 0; i < switches.count; i++)
        undo_file(&job, switches.items[i]);
    if (job.record.first)
        refresh(&job);
    for (size_t i = 0; i < files.count; i++)
        undo_file(&job, files.items[i]);
    for (size_t i = 0; i < folders.count; i++) {
        const char *path = disk_path(site->base, folders.items[i], true);

        if (os_file_kind(path) == OS_FILE_FOLDER && step(&job, "remove", path) &&
            !disk_remove_folder(path))
            say("%s stays, since it holds other files", path);
    }
    discard(&job, own.scratch);
    discard(&job, own.path);
    return own.now.kind != CONTENT_NONE;
}

bool site_is_installed(const struct site *site)
{
    return os_file_kind(disk_path(site->base, site->record, false)) != OS_FILE_MISSING;
}

struct strings site_losses(const struct site *site)
{
    struct strings losses = {0};
    struct install_record record;

    record_read(&record, disk_path(site->base, site->record, false));

    struct strings files = paths_of(&record, RECORD_FILE);
    for (size_t i = 0; i < files.count; i++) {
        struct spot spot = spot_of(site, files.items[i]);

        if (!is_ours(&record, files.items[i], &spot))
            strings_add(&losses, spot.path);
    }
    return losses;
}
