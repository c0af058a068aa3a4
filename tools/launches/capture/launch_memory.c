#include "launch_memory.h"

#include "below.h"
#include "folder.h"
#include "heap.h"
#include "os_memory.h"
#include "uses.h"

#define KERNELS_ACCESS ((cl_mem_flags)(CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY))

/* Every object of a driver starts with the address of its table. */
static bool looks_like_handle(const void *pointer, cl_kernel kernel)
{
    return pointer && os_readable(pointer, sizeof(void *)) == sizeof(void *) &&
           memcmp(pointer, kernel, sizeof(void *)) == 0;
}

static struct role role_of(const struct argument *argument)
{
    struct role role = {0};

    known_lock();
    role.memory = kernels_memory(argument);
    if (role.memory)
        role.memory->references++;
    known_unlock();
    if (!role.memory)
        return role;
    role.offset = role.memory->offset;
    role.size = role.memory->size;
    if (role.memory->kind == KNOWN_SVM) {
        role.offset = (uintptr_t)kernels_pointer(argument) - (uintptr_t)role.memory->handle;
        role.size -= role.offset;
    }
    return role;
}

static bool is_sampler(const struct argument *argument)
{
    known_lock();

    bool is_found = known_find(kernels_pointer(argument), KNOWN_SAMPLER) != NULL;
    known_unlock();
    return is_found;
}

/* For an argument that is no known memory. */
static const char *objection_to(const struct argument *argument, cl_kernel kernel)
{
    if (argument->kind == ARGUMENT_UNSET)
        return "an argument was not set, or was set through an extension";
    if (argument->kind == ARGUMENT_SVM)
        return "an argument points to memory that clSVMAlloc did not give";
    if (argument->kind == ARGUMENT_EMPTY || is_sampler(argument))
        return NULL;
    if (known_count_svm_pointers(argument->bytes, argument->size)) {
        uses_forget_unset();
        return "an argument holds a pointer into SVM";
    }
    if (looks_like_handle(kernels_pointer(argument), kernel))
        return "an argument is a pipe, a queue, or an object that is shared with another API";
    return NULL;
}

static struct known *whole_of(struct known *memory)
{
    if (memory->kind == KNOWN_BUFFER)
        return known_root(memory);
    return memory;
}

static struct piece piece_for(struct known *memory)
{
    struct piece piece = {
        .whole = whole_of(memory),
        .offset = memory->offset,
        .size = memory->size,
        .flags = CL_MEM_READ_WRITE,
    };
    api_clGetMemObjectInfo ask = BELOW(clGetMemObjectInfo);
    cl_mem whole = (cl_mem)piece.whole->handle;
    cl_mem_flags wholes = 0;

    if (memory->kind == KNOWN_SVM) {
        piece.host = memory->handle;
        return piece;
    }
    ask((cl_mem)memory->handle, CL_MEM_FLAGS, sizeof piece.flags, &piece.flags, NULL);
    ask(whole, CL_MEM_FLAGS, sizeof wholes, &wholes, NULL);
    piece.flags |= wholes & (CL_MEM_HOST_NO_ACCESS | CL_MEM_HOST_WRITE_ONLY);
    if (wholes & CL_MEM_USE_HOST_PTR)
        ask(whole, CL_MEM_HOST_PTR, sizeof piece.host, &piece.host, NULL);
    return piece;
}

static bool overlap(uintptr_t one, size_t one_size, uintptr_t other, size_t other_size)
{
    return one < other + other_size && other < one + one_size;
}

static void take_in(struct piece *piece, const struct piece *other)
{
    size_t end = piece->offset + piece->size;

    if (other->offset + other->size > end)
        end = other->offset + other->size;
    if (other->offset < piece->offset)
        piece->offset = other->offset;
    piece->size = end - piece->offset;
    if (piece->flags != other->flags)
        piece->flags = (piece->flags | other->flags) & ~KERNELS_ACCESS;
}

/* The new piece takes in each that it overlaps. Those do not overlap one another. */
static void add_piece(struct launch_memory *memory, struct piece piece)
{
    size_t kept = 0;

    for (size_t i = 0; i < memory->piece_count; i++) {
        const struct piece old = memory->pieces[i];

        if (old.whole == piece.whole && overlap(old.offset, old.size, piece.offset, piece.size))
            take_in(&piece, &old);
        else
            memory->pieces[kept++] = old;
    }
    memory->pieces[kept] = piece;
    memory->piece_count = kept + 1;
}

static bool share_memory(const struct piece *one, const struct piece *other)
{
    if (known_root(one->whole) == known_root(other->whole))
        return one->whole->kind == KNOWN_IMAGE || other->whole->kind == KNOWN_IMAGE;
    return one->host && other->host &&
           overlap((uintptr_t)one->host + one->offset, one->size,
                   (uintptr_t)other->host + other->offset, other->size);
}

static void give_to_roles(struct launch_memory *memory, struct piece *piece)
{
    for (size_t i = 0; i < memory->role_count; i++) {
        struct role *role = &memory->roles[i];

        if (role->memory && whole_of(role->memory) == piece->whole &&
            overlap(role->offset, role->size, piece->offset, piece->size))
            role->piece = piece;
    }
}

static const char *lay_out(struct launch_memory *memory)
{
    for (size_t i = 0; i < memory->role_count; i++) {
        if (memory->roles[i].memory)
            add_piece(memory, piece_for(memory->roles[i].memory));
    }
    for (size_t i = 0; i < memory->piece_count; i++) {
        struct piece *piece = &memory->pieces[i];

        if (!piece->size)
            return "the driver does not tell the size of an argument";
        for (size_t k = 0; k < i; k++) {
            if (share_memory(piece, &memory->pieces[k]))
                return "two arguments share memory through an image or the program's own pointer";
        }
        give_to_roles(memory, piece);
        memory->size += piece->size;
    }
    return NULL;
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

static void describe_argument(struct launch_memory *memory, const struct argument *argument,
                              const struct role *role)
{
    struct json_out *out = &memory->arguments;

    json_out_object(out, NULL);
    if (role->piece) {
        json_out_text(out, "kind", "memory");
        json_out_number(out, "memory", (uint64_t)(role->piece - memory->pieces));
        json_out_number(out, "offset", role->offset - role->piece->offset);
        json_out_number(out, "size", role->size);
    } else if (argument->kind == ARGUMENT_EMPTY) {
        json_out_text(out, "kind", "empty");
        json_out_number(out, "size", argument->size);
    } else if (is_sampler(argument)) {
        describe_sampler(kernels_pointer(argument), out);
    } else {
        json_out_text(out, "kind", "bytes");
        json_out_hex(out, "bytes", argument->bytes, argument->size);
    }
    json_out_object_end(out);
}

const char *launch_memory_gather(struct launch_memory *memory, const struct kernel *kernel,
                                 cl_kernel handle)
{
    const char *reason = NULL;

    memory->roles = heap_zeroed((size_t)kernel->count + 1, sizeof *memory->roles);
    memory->pieces = heap_zeroed((size_t)kernel->count + 1, sizeof *memory->pieces);
    if (!memory->roles || !memory->pieces)
        return "memory ran short";
    memory->role_count = kernel->count;
    for (cl_uint i = 0; i < kernel->count && !reason; i++) {
        memory->roles[i] = role_of(&kernel->arguments[i]);
        if (!memory->roles[i].memory)
            reason = objection_to(&kernel->arguments[i], handle);
    }
    if (!reason)
        reason = lay_out(memory);
    if (reason)
        return reason;
    memory->arguments.depth = 1;
    for (cl_uint i = 0; i < kernel->count; i++)
        describe_argument(memory, &kernel->arguments[i], &memory->roles[i]);
    if (memory->arguments.has_failed)
        return "memory ran short";
    return NULL;
}

void launch_memory_begin(struct launch_memory *memory, const struct kernel *kernel,
                         cl_command_queue queue)
{
    known_lock();
    for (size_t i = 0; i < memory->piece_count; i++) {
        struct piece *piece = &memory->pieces[i];
        const struct unset *list = uses_unset(piece->whole);

        if (list)
            piece->unset = unset_part(list, piece->offset, piece->size);
    }
    kernels_note_use(kernel, queue);
    for (size_t i = 0; i < memory->role_count; i++) {
        struct role *role = &memory->roles[i];

        if (role->piece) {
            role->uses = uses_count(role->memory);
            role->piece->queue_changes = known_root(role->memory)->uses.queue_changes;
        }
    }
    known_unlock();
}

/* With the lock held. */
static bool has_been_used(const struct role *role)
{
    return role->piece && uses_count(role->memory) != role->uses;
}

void launch_memory_look_for_uses(struct launch_memory *memory)
{
    known_lock();
    for (size_t i = 0; i < memory->role_count; i++) {
        struct role *role = &memory->roles[i];

        if (has_been_used(role)) {
            role->piece->is_disturbed = true;
            unset_clear(&role->piece->unset);
        }
    }
    known_unlock();
}

void launch_memory_doubt_unset(struct launch_memory *memory, bool is_in_order)
{
    known_lock();
    for (size_t i = 0; i < memory->role_count; i++) {
        struct role *role = &memory->roles[i];

        if (!has_been_used(role))
            continue;
        if (!is_in_order ||
            known_root(role->memory)->uses.queue_changes != role->piece->queue_changes)
            unset_clear(&role->piece->unset);
    }
    known_unlock();
}

void launch_memory_pass_on_unset(const struct launch_memory *memory, uint64_t index)
{
    bool has_unset = false;
    bool is_disturbed = false;

    for (size_t i = 0; i < memory->piece_count; i++)
        has_unset |= memory->pieces[i].unset.count > 0;
    if (!has_unset)
        return;
    known_lock();
    for (size_t i = 0; i < memory->role_count; i++)
        is_disturbed |= has_been_used(&memory->roles[i]);
    for (size_t i = 0; i < memory->piece_count && !is_disturbed; i++) {
        const struct piece *piece = &memory->pieces[i];
        struct unset_run run = {.size = piece->size, .launch = index, .piece = i};
        struct unset *list = uses_unset(piece->whole);

        if (list)
            unset_replace(list, piece->offset, piece->size, (struct unset){&run, 1});
    }
    known_unlock();
}

/* A CPU's new memory comes from the heap, and may hold anything that lay there. A captured launch
 * has added no pointer to it. */
static size_t count_stale_pointers(const struct piece *piece, const char *contents)
{
    size_t count = 0;

    for (size_t i = 0; i < piece->unset.count; i++) {
        const struct unset_run *run = &piece->unset.runs[i];
        size_t start = (run->offset + sizeof(void *) - 1) / sizeof(void *) * sizeof(void *);
        size_t end = run->offset + run->size;

        if (start < end)
            count += known_count_svm_pointers(contents + start, end - start);
    }
    return count;
}

const char *launch_memory_store(struct piece *piece, enum launch_side side, const void *contents)
{
    struct store_name name = store_name_of(STORE_DATA, contents, piece->size);

    piece->names[side] = name;
    if (side == LAUNCH_AFTER && strcmp(name.text, piece->names[LAUNCH_BEFORE].text) == 0)
        return NULL;
    if (side == LAUNCH_AFTER && piece->is_disturbed)
        return "another thread used its memory meanwhile";

    /* A replay has its memory at other addresses. */
    if (side == LAUNCH_BEFORE)
        piece->stale_pointers = count_stale_pointers(piece, contents);
    if (known_count_svm_pointers(contents, piece->size) > piece->stale_pointers) {
        uses_forget_unset();
        return "its memory holds pointers into SVM";
    }
    return folder_put(STORE_DATA, &name, (struct os_bytes){contents, piece->size});
}

static void describe_piece(const struct piece *piece, struct json_out *out)
{
    static const char *const kinds[] = {
        [KNOWN_BUFFER] = "buffer", [KNOWN_IMAGE] = "image", [KNOWN_SVM] = "svm"};
    const struct known_image *image = &piece->whole->image;

    json_out_object(out, NULL);
    json_out_text(out, "kind", kinds[piece->whole->kind]);
    json_out_number(out, "size", piece->size);
    json_out_number(out, "flags", piece->flags & KERNELS_ACCESS);
    if (piece->whole->kind == KNOWN_IMAGE) {
        json_out_number(out, "image_type", image->type);
        json_out_number(out, "channel_order", image->format.image_channel_order);
        json_out_number(out, "channel_type", image->format.image_channel_data_type);
        json_out_sizes(out, "region", image->region, 3);
    }
    json_out_text(out, "before", piece->names[LAUNCH_BEFORE].text);
    if (*piece->names[LAUNCH_AFTER].text)
        json_out_text(out, "after", piece->names[LAUNCH_AFTER].text);
    unset_describe(&piece->unset, out);
    json_out_object_end(out);
}

void launch_memory_describe(const struct launch_memory *memory, struct json_out *out)
{
    json_out_list(out, "memory");
    for (size_t i = 0; i < memory->piece_count; i++)
        describe_piece(&memory->pieces[i], out);
    json_out_list_end(out);
    json_out_list(out, "arguments");
    if (memory->arguments.data)
        json_out_raw(out, NULL, memory->arguments.data);
    json_out_list_end(out);
}

void launch_memory_free(struct launch_memory *memory)
{
    known_lock();
    for (size_t i = 0; i < memory->role_count; i++)
        known_drop(memory->roles[i].memory);
    known_unlock();
    for (size_t i = 0; i < memory->piece_count; i++)
        unset_clear(&memory->pieces[i].unset);
    free(memory->roles);
    free(memory->pieces);
    free(memory->arguments.data);
}
