/* Reaches glibc's records of the libraries in isolated drivers' namespaces.
 *
 * Two things need fields that <link.h> does not show. Neither assumes an offset: the first finds
 * its fields by their values, and the second asks the linker where one is. */
#pragma once

#include <link.h>
#include <stdbool.h>
#include <stddef.h>

struct link_map *link_maps_of(void *library);

/* Calls a function while no library can join or leave any namespace's list. It must not call the
 * linker. */
void link_maps_while_locked(void (*function)(void *context), void *context);

/* Notes the first library of a driver's namespace, or with NULL that it is about to be closed. */
void link_maps_set_base(size_t space, void *base);

/* A walk over the private libraries of every driver. It starts zeroed. */
struct link_maps_walk {
    size_t space;
    long id;
    struct link_map *map;
};

/* False past the last. Call it while locked, or from a constructor that dlopen runs. */
bool link_maps_next(struct link_maps_walk *walk);

/* Keeps the linker from running the library's constructors and destructors from now on. */
void link_maps_disarm(struct link_map *map);

/* Unloads a namespace in which nothing but generated objects is loaded. */
void link_maps_close_namespace(void *base);

/* Makes the thread-local variables of a stand-in those of the library that it stands for. */
void link_maps_share_thread_data(void *stand_in, void *library);
