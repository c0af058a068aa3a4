/* A place where the loader is installed, and the changes that put it there and take it out.
 *
 * The record is written before anything that it lists, and removed after. Every other step can be
 * repeated or left undone, so either command can take over from wherever either was killed. */
#pragma once

#include "common/binaries/binary.h"
#include "common/disk.h"

enum {
    SITE_MOST_ITEMS = 16
};

struct site_item {
    const char *path; /* from the base, with forward slashes */
    struct content content;
    bool is_switch;
};

struct site {
    const char *base;
    const char *record; /* from the base */
    const char *fault;  /* why nothing can be installed here, or NULL */
    struct site_item items[SITE_MOST_ITEMS];
    size_t count;

    /* Tells the system that a switch has come or gone; may be NULL. */
    bool (*refresh)(const struct site *site, struct cause *cause);
};

void site_add(struct site *site, const char *path, struct content content, bool is_switch);

/* Adds the loader that fits `user`, under each of its names, and the probe's helper. `folder` is
 * from the base, and is empty or ends in a slash. Returns the loader's bytes. */
struct content site_add_loader(struct site *site, const char *folder, const struct binary *user);

/* These print each step, and end the command if one fails. The latter is false if there is no
 * installation. */
void site_install(const struct site *site, bool is_dry_run);
bool site_uninstall(const struct site *site, bool is_dry_run);

bool site_is_installed(const struct site *site);

/* The files of an installation that are gone, or that something else has replaced. */
struct strings site_losses(const struct site *site);
