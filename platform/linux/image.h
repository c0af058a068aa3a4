/* Goes through the images that are loaded in this process. */
#pragma once

#include "elf_tables.h"
#include "os_image.h"

/* An object that isolation generated is loaded by a path that holds the first of these, and is then
 * renamed to the second. The other functions here pass such objects over. */
#define IMAGE_GENERATED_PATH "/./fd/./"
#define IMAGE_GENERATED_NAME "[stand-in]"

bool image_is_generated(const char *file);

/* Returns true to end the walk. The dynamic linker's list is locked, so it must load nothing. */
typedef bool image_visitor(void *context, const struct os_image *image);

/* From now on, os_image_at must also find images in other link namespaces. */
void image_expect_namespaces(void);

/* In the order of loading, and in this library's own namespace. Returns whether a visit ended the
 * walk. */
bool image_visit_all(image_visitor *visit, void *context);

/* Reads the image in memory, whatever has become of its file. */
void image_read(const struct os_image *image, struct elf *elf);

/* The name of the `index`th library that the image is linked against, or NULL past the last. */
const char *image_need(const struct os_image *image, size_t index);
