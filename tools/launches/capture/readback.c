#include "readback.h"

#include "below.h"
#include "heap.h"

#include <stdatomic.h>

#define UNREADABLE (CL_MEM_HOST_NO_ACCESS | CL_MEM_HOST_WRITE_ONLY)

enum {
    SMALLEST_MAPPED = 512 * 1024,
    ALIGNMENT = 64,
};

struct reading {
    void *contents;
    bool is_mapped;
    cl_mem copy; /* of memory that the host may not read */
};

struct block {
    size_t size;
    char data[];
};

/* Kept from one launch to the next, since fresh pages cost more than reading into them. */
static _Atomic(struct block *) spare;

static const size_t corner[3];

static struct block *take_block(uint64_t size)
{
    struct block *block = atomic_exchange(&spare, NULL);

    if (block && block->size >= size)
        return block;
    free(block);
    if (size > SIZE_MAX / 2)
        return NULL;
    block = heap_get(sizeof *block + (size_t)size);
    if (block)
        block->size = (size_t)size;
    return block;
}

static void give_block(struct readback *readback)
{
    if (readback->block)
        free(atomic_exchange(&spare, readback->block));
    readback->block = NULL;
}

static bool read_buffer(struct chain *chain, cl_mem buffer, size_t offset, size_t size, void *data)
{
    return chain_link(chain, BELOW(clEnqueueReadBuffer)(chain->queue, buffer, CL_FALSE, offset,
                                                        size, data, chain->wait_count,
                                                        chain->wait_list, chain_slot(chain)));
}

static bool read_through_copy(struct chain *chain, const struct piece *piece,
                              struct reading *reading)
{
    cl_mem memory = (cl_mem)piece->whole->handle;
    cl_context context = NULL;
    cl_int status;

    BELOW(clGetMemObjectInfo)(memory, CL_MEM_CONTEXT, sizeof(void *), &context, NULL);
    reading->copy = BELOW(clCreateBuffer)(context, CL_MEM_READ_WRITE, piece->size, NULL, &status);
    if (!reading->copy)
        return false;
    if (piece->whole->kind == KNOWN_IMAGE)
        status = BELOW(clEnqueueCopyImageToBuffer)(chain->queue, memory, reading->copy, corner,
                                                   piece->whole->image.region, 0, chain->wait_count,
                                                   chain->wait_list, chain_slot(chain));
    else
        status = BELOW(clEnqueueCopyBuffer)(chain->queue, memory, reading->copy, piece->offset, 0,
                                            piece->size, chain->wait_count, chain->wait_list,
                                            chain_slot(chain));
    return chain_link(chain, status) &&
           read_buffer(chain, reading->copy, 0, piece->size, reading->contents);
}

static bool read_piece(struct chain *chain, const struct piece *piece, struct reading *reading)
{
    const struct known *whole = piece->whole;
    void *data = reading->contents;

    if (whole->kind == KNOWN_SVM)
        return chain_link(chain, BELOW(clEnqueueSVMMemcpy)(
                                     chain->queue, CL_FALSE, data, whole->handle, piece->size,
                                     chain->wait_count, chain->wait_list, chain_slot(chain)));
    if (piece->flags & UNREADABLE)
        return read_through_copy(chain, piece, reading);
    if (whole->kind == KNOWN_BUFFER)
        return read_buffer(chain, (cl_mem)whole->handle, piece->offset, piece->size, data);

    /* rusticl reads only a part of an image that lies in a buffer. */
    if (whole->image.type == CL_MEM_OBJECT_IMAGE1D_BUFFER && whole->parent)
        return read_buffer(chain, (cl_mem)whole->parent->handle, 0, piece->size, data);
    return chain_link(chain, BELOW(clEnqueueReadImage)(chain->queue, (cl_mem)whole->handle,
                                                       CL_FALSE, corner, whole->image.region, 0, 0,
                                                       data, chain->wait_count, chain->wait_list,
                                                       chain_slot(chain)));
}

/* A CPU's large buffers need no copy. One on the program's own pointer is not mapped, since that
 * may write to the program's memory. */
static bool suits_mapping(cl_command_queue queue, const struct piece *piece)
{
    cl_device_id device = NULL;
    cl_device_type type = 0;

    if (piece->whole->kind != KNOWN_BUFFER || piece->flags & UNREADABLE || piece->host ||
        piece->size < SMALLEST_MAPPED)
        return false;
    BELOW(clGetCommandQueueInfo)(queue, CL_QUEUE_DEVICE, sizeof(void *), &device, NULL);
    BELOW(clGetDeviceInfo)(device, CL_DEVICE_TYPE, sizeof type, &type, NULL);
    return (type & CL_DEVICE_TYPE_CPU) != 0;
}

static bool map_piece(struct chain *chain, const struct piece *piece, struct reading *reading)
{
    cl_int status = CL_MAP_FAILURE;
    void *mapped = BELOW(clEnqueueMapBuffer)(
        chain->queue, (cl_mem)piece->whole->handle, CL_FALSE, CL_MAP_READ, piece->offset,
        piece->size, chain->wait_count, chain->wait_list, chain_slot(chain), &status);

    if (!chain_link(chain, status))
        return false;
    reading->contents = mapped;
    reading->is_mapped = true;
    return true;
}

static size_t rounded_up(size_t size)
{
    return (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
}

const char *readback_enqueue(struct readback *readback, struct chain *chain,
                             const struct launch_memory *memory, bool may_map)
{
    if (!memory->piece_count)
        return NULL;
    readback->readings = heap_zeroed(memory->piece_count, sizeof *readback->readings);
    readback->block = take_block(memory->size + (uint64_t)memory->piece_count * ALIGNMENT);
    if (!readback->readings || !readback->block)
        return "memory ran short";
    readback->count = memory->piece_count;

    char *next = readback->block->data;
    for (size_t i = 0; i < readback->count; i++) {
        const struct piece *piece = &memory->pieces[i];
        struct reading *reading = &readback->readings[i];

        if (may_map && suits_mapping(chain->queue, piece) && map_piece(chain, piece, reading))
            continue;
        reading->contents = next;
        next += rounded_up(piece->size);
        if (!read_piece(chain, piece, reading))
            return "the driver would not give the contents of an argument";
    }
    readback->done = chain->last;
    return NULL;
}

const char *readback_store(struct readback *readback, struct launch_memory *memory,
                           enum launch_side side)
{
    const char *reason = NULL;

    for (size_t i = 0; i < readback->count && !reason; i++)
        reason = launch_memory_store(&memory->pieces[i], side, readback->readings[i].contents);
    give_block(readback);
    return reason;
}

bool readback_unmap(struct readback *readback, struct chain *chain,
                    const struct launch_memory *memory)
{
    bool was_any_mapped = false;

    for (size_t i = 0; i < readback->count; i++) {
        struct reading *reading = &readback->readings[i];
        cl_mem buffer = (cl_mem)memory->pieces[i].whole->handle;

        if (!reading->is_mapped)
            continue;
        chain_link(chain, BELOW(clEnqueueUnmapMemObject)(chain->queue, buffer, reading->contents,
                                                         chain->wait_count, chain->wait_list,
                                                         chain_slot(chain)));
        reading->is_mapped = false;
        was_any_mapped = true;
    }
    return was_any_mapped;
}

void readback_free(struct readback *readback)
{
    for (size_t i = 0; i < readback->count; i++) {
        if (readback->readings[i].copy)
            BELOW(clReleaseMemObject)(readback->readings[i].copy);
    }
    free(readback->readings);
    give_block(readback);
}
