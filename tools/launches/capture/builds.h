/* The builds of a program, newest first, since each of its devices may have another. A program and
 * its kernels share the list. NULL is an empty one. All these need the lock of known.h. */
#pragma once

#include "api.h"
#include "recipe.h"

struct build;

/* Puts a build in front of the list; with a `count` of 0 it is for all devices. It takes over the
 * caller's reference to the recipe. False if the recipe is NULL, or memory is short. */
bool builds_push(struct build **list, struct recipe *recipe, cl_uint count,
                 const cl_device_id *devices);

/* For when the driver has answered. One that took effect hides older ones, and another is dropped.
 */
void builds_settle(struct build **list, bool took_effect);

/* The newest for that device, or with NULL for any; or NULL if there is none. */
struct recipe *builds_recipe(const struct build *list, cl_device_id device);

struct build *builds_retain(struct build *list);
void builds_release(struct build *list);
