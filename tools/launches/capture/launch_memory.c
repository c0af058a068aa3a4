#include "launch_memory.h"

#include "below.h"
#include "heap.h"
#include "os_memory.h"

/* Every object of a driver starts with the address of its table. */
static bool looks_like_handle(const void *pointer, cl_kernel kernel)
{
    return os_readable(pointer, sizeof(void *)) == sizeof(void *) &&
           memcmp(pointer, kernel, sizeof(void *)) == 0;
}

/* With the lock held. */
static const char *find_role(struct scene *scene, const struct argument *argument,
                             struct role *role, cl_kernel kernel)
{
    const void *pointer = kernels_pointer(argument);
    bool is_svm = argument->kind == ARGUMENT_SVM;
    const struct known *object = is_svm ? known_svm_at((uintptr_t)pointer) : known_find(pointer);

    if (argument->kind == ARGUMENT_UNSET)
        return "an argument was not set, or was set through an extension";
    if (argument->kind == ARGUMENT_BYTES && known_has_svm_pointer(argument->bytes, argument->size))
        return "an argument holds a pointer into SVM";
    if (is_svm && !object)
        return "an argument points to memory that clSVMAlloc did not give";
    if (!is_svm && (!object || object->kind > KNOWN_SAMPLER))
        return pointer && looks_like_handle(pointer, kernel)
                   ? "an argument is a pipe, a queue, or an object that is shared with another API"
                   : NULL;

    const struct known *root = object;
    while (root->parent)
        root = root->parent;

    const struct known *counted = is_svm ? &known_any_svm : object;
    *role = (struct role){
        .handle = is_svm ? pointer : object->handle,
        .kind = object->kind,
        .whole = object->kind == KNOWN_BUFFER ? root->handle : object->handle,
        .root = root->handle,
        .offset = is_svm ? (size_t)((const char *)pointer - (const char *)object->handle)
                         : object->offset,
        .size = object->size,
        .uses = known_uses(counted),
    };
    scene->has_many_queues |= (is_svm ? counted : root)->has_many_queues;
    return NULL;
}

static size_t image_size(cl_mem image, cl_image_info name)
{
    size_t size = 0;

    BELOW(clGetImageInfo)(image, name, sizeof size, &size, NULL);
    return size;
}

static void measure_image(struct piece *piece)
{
    cl_mem image = (cl_mem)piece->handle;
    cl_mem_object_type *type = &piece->image_type;

    BELOW(clGetImageInfo)(image, CL_IMAGE_FORMAT, sizeof piece->format, &piece->format, NULL);
    BELOW(clGetMemObjectInfo)(image, CL_MEM_TYPE, sizeof *type, type, NULL);
    piece->region[0] = image_size(image, CL_IMAGE_WIDTH);
    piece->region[1] = piece->region[2] = 1;
    if (*type == CL_MEM_OBJECT_IMAGE1D_ARRAY)
        piece->region[1] = image_size(image, CL_IMAGE_ARRAY_SIZE);
    else if (*type != CL_MEM_OBJECT_IMAGE1D && *type != CL_MEM_OBJECT_IMAGE1D_BUFFER)
        piece->region[1] = image_size(image, CL_IMAGE_HEIGHT);
    if (*type == CL_MEM_OBJECT_IMAGE2D_ARRAY)
        piece->region[2] = image_size(image, CL_IMAGE_ARRAY_SIZE);
    else if (*type == CL_MEM_OBJECT_IMAGE3D)
        piece->region[2] = image_size(image, CL_IMAGE_DEPTH);
    piece->size = image_size(image, CL_IMAGE_ELEMENT_SIZE) * piece->region[0] * piece->region[1] *
                  piece->region[2];
}

static struct piece piece_for(struct role *role)
{
    struct piece piece = {
        .kind = role->kind, .handle = role->whole, .root = role->root, .flags = CL_MEM_READ_WRITE};
    api_clGetMemObjectInfo ask = BELOW(clGetMemObjectInfo);
    cl_mem memory = (cl_mem)role->handle;
    cl_mem_flags wholes = 0;

    if (role->kind == KNOWN_SVM) {
        piece.host = role->whole;
        piece.size = role->size;
        role->size -= role->offset;
        return piece;
    }
    ask(memory, CL_MEM_FLAGS, sizeof piece.flags, &piece.flags, NULL);
    ask((cl_mem)role->whole, CL_MEM_FLAGS, sizeof wholes, &wholes, NULL);
    piece.flags |= wholes & (CL_MEM_HOST_NO_ACCESS | CL_MEM_HOST_WRITE_ONLY);
    if (wholes & CL_MEM_USE_HOST_PTR)
        ask((cl_mem)role->whole, CL_MEM_HOST_PTR, sizeof piece.host, &piece.host, NULL);
    if (role->kind == KNOWN_IMAGE)
        measure_image(&piece);
    else
        ask(memory, CL_MEM_SIZE, sizeof piece.size, &piece.size, NULL);
    piece.offset = role->offset;
    role->size = piece.size;
    return piece;
}

static bool overlap(uintptr_t one, size_t one_size, uintptr_t other, size_t other_size)
{
    return one < other + other_size && other < one + one_size;
}

static bool can_merge(const struct piece *one, const struct piece *other)
{
    return one->handle == other->handle &&
           overlap(one->offset, one->size, other->offset, other->size);
}

/* The new piece takes in each that it overlaps, which may make it overlap further ones. */
static void add_piece(struct scene *scene, struct piece piece)
{
    for (size_t i = 0; i < scene->piece_count;) {
        const struct piece *old = &scene->pieces[i];

        if (!can_merge(&piece, old)) {
            i++;
            continue;
        }

        size_t start = old->offset < piece.offset ? old->offset : piece.offset;
        size_t ends[] = {old->offset + old->size, piece.offset + piece.size};
        piece.size = ends[ends[1] > ends[0]] - start;
        piece.offset = start;
        if (piece.flags != old->flags)
            piece.flags =
                (piece.flags | old->flags) & ~(cl_mem_flags)(CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY);
        scene->pieces[i] = scene->pieces[--scene->piece_count];
        i = 0;
    }
    scene->pieces[scene->piece_count++] = piece;
}

static bool share_memory(const struct piece *one, const struct piece *other)
{
    if (one->root == other->root)
        return one->kind == KNOWN_IMAGE || other->kind == KNOWN_IMAGE;
    return one->host && other->host &&
           overlap((uintptr_t)one->host + one->offset, one->size,
                   (uintptr_t)other->host + other->offset, other->size);
}

static const char *lay_out(struct scene *scene)
{
    for (cl_uint i = 0; i < scene->kernel->count; i++) {
        struct role *role = &scene->roles[i];

        if (role->handle && role->kind != KNOWN_SAMPLER)
            add_piece(scene, piece_for(role));
    }
    for (size_t i = 0; i < scene->piece_count; i++) {
        struct piece *piece = &scene->pieces[i];

        if (!piece->size)
            return "the driver does not tell the size of an argument";
        for (size_t k = 0; k < i; k++) {
            if (share_memory(piece, &scene->pieces[k]))
                return "two arguments share memory through an image or the program's own pointer";
        }
        for (cl_uint k = 0; k < scene->kernel->count; k++) {
            struct role *role = &scene->roles[k];

            if (role->whole == piece->handle && role->offset - piece->offset < piece->size)
                role->piece = piece;
        }
    }
    return NULL;
}

const char *scene_gather(struct scene *scene, cl_kernel handle)
{
    const struct kernel *kernel = scene->kernel;
    const char *reason = NULL;

    scene->roles = heap_zeroed((size_t)kernel->count + 1, sizeof *scene->roles);
    scene->pieces = heap_zeroed((size_t)kernel->count + 1, sizeof *scene->pieces);
    if (!scene->roles || !scene->pieces)
        return "memory ran short";
    known_lock();
    kernels_note_use(kernel, scene->queue);
    for (cl_uint i = 0; i < kernel->count && !reason; i++)
        reason = find_role(scene, &kernel->arguments[i], &scene->roles[i], handle);
    known_unlock();
    return reason ? reason : lay_out(scene);
}

bool scene_was_disturbed(const struct scene *scene)
{
    bool answer = false;

    known_lock();
    for (cl_uint i = 0; i < scene->kernel->count; i++) {
        const struct role *role = &scene->roles[i];
        const struct known *object =
            role->kind == KNOWN_SVM ? &known_any_svm : known_find(role->handle);

        if (role->piece && strcmp(role->piece->before.text, role->piece->after.text) != 0)
            answer |= !object || known_uses(object) != role->uses;
    }
    known_unlock();
    return answer;
}

static void describe_piece(const struct piece *piece, struct json_out *out)
{
    static const char *const kinds[] = {
        [KNOWN_BUFFER] = "buffer", [KNOWN_IMAGE] = "image", [KNOWN_SVM] = "svm"};

    json_out_object(out, NULL);
    json_out_text(out, "kind", kinds[piece->kind]);
    json_out_number(out, "size", piece->size);
    json_out_number(out, "flags", piece->flags & (CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY));
    if (piece->kind == KNOWN_IMAGE) {
        json_out_number(out, "image_type", piece->image_type);
        json_out_number(out, "channel_order", piece->format.image_channel_order);
        json_out_number(out, "channel_type", piece->format.image_channel_data_type);
        json_out_sizes(out, "region", piece->region, 3);
    }
    json_out_text(out, "before", piece->before.text);
    if (*piece->after.text)
        json_out_text(out, "after", piece->after.text);
    json_out_object_end(out);
}

static void describe_sampler(cl_sampler sampler, struct json_out *out)
{
    static const struct {
        const char *name;
        cl_sampler_info query;
    } parts[] = {{"normalized", CL_SAMPLER_NORMALIZED_COORDS},
                 {"addressing", CL_SAMPLER_ADDRESSING_MODE},
                 {"filter", CL_SAMPLER_FILTER_MODE}};

    json_out_text(out, "kind", "sampler");
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        cl_uint value = 0;

        BELOW(clGetSamplerInfo)(sampler, parts[i].query, sizeof value, &value, NULL);
        json_out_number(out, parts[i].name, value);
    }
}

static void describe_argument(const struct scene *scene, cl_uint index, struct json_out *out)
{
    const struct argument *argument = &scene->kernel->arguments[index];
    const struct role *role = &scene->roles[index];

    json_out_object(out, NULL);
    if (role->piece) {
        json_out_text(out, "kind", "memory");
        json_out_number(out, "memory", (uint64_t)(role->piece - scene->pieces));
        json_out_number(out, "offset", role->offset - role->piece->offset);
        json_out_number(out, "size", role->size);
    } else if (role->handle) {
        describe_sampler((cl_sampler)role->handle, out);
    } else if (argument->kind == ARGUMENT_EMPTY) {
        json_out_text(out, "kind", "empty");
        json_out_number(out, "size", argument->size);
    } else {
        json_out_text(out, "kind", "bytes");
        json_out_hex(out, "bytes", argument->bytes, argument->size);
    }
    json_out_object_end(out);
}

void scene_describe(const struct scene *scene, struct json_out *out)
{
    json_out_list(out, "memory");
    for (size_t i = 0; i < scene->piece_count; i++)
        describe_piece(&scene->pieces[i], out);
    json_out_list_end(out);
    json_out_list(out, "arguments");
    for (cl_uint i = 0; i < scene->kernel->count; i++)
        describe_argument(scene, i, out);
    json_out_list_end(out);
}

void scene_free(struct scene *scene)
{
    free(scene->roles);
    free(scene->pieces);
}
