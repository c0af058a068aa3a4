#include "readback.h"

#include "below.h"
#include "folder.h"
#include "heap.h"

enum {
    SMALLEST_MAPPED = 512 * 1024
};

static const size_t corner[3];

/* For memory that the host may not read. */
static cl_int read_through_copy(cl_command_queue queue, const struct piece *piece, void *data)
{
    cl_mem memory = (cl_mem)piece->handle;
    cl_context context = NULL;
    cl_event copied;
    cl_int status;

    BELOW(clGetMemObjectInfo)(memory, CL_MEM_CONTEXT, sizeof(void *), &context, NULL);

    cl_mem copy = BELOW(clCreateBuffer)(context, CL_MEM_READ_WRITE, piece->size, NULL, &status);
    if (!copy)
        return status;
    if (piece->kind == KNOWN_IMAGE)
        status = BELOW(clEnqueueCopyImageToBuffer)(queue, memory, copy, corner, piece->region, 0, 0,
                                                   NULL, &copied);
    else
        status = BELOW(clEnqueueCopyBuffer)(queue, memory, copy, piece->offset, 0, piece->size, 0,
                                            NULL, &copied);
    if (status == CL_SUCCESS) {
        status = BELOW(clEnqueueReadBuffer)(queue, copy, CL_TRUE, 0, piece->size, data, 1, &copied,
                                            NULL);
        BELOW(clReleaseEvent)(copied);
    }
    BELOW(clReleaseMemObject)(copy);
    return status;
}

static cl_int read_piece(cl_command_queue queue, const struct piece *piece, void *data)
{
    cl_mem memory = (cl_mem)piece->handle;

    if (piece->kind == KNOWN_SVM)
        return BELOW(clEnqueueSVMMemcpy)(queue, CL_TRUE, data, piece->handle, piece->size, 0, NULL,
                                         NULL);
    if (piece->flags & (CL_MEM_HOST_NO_ACCESS | CL_MEM_HOST_WRITE_ONLY))
        return read_through_copy(queue, piece, data);

    /* rusticl reads only a part of an image that lies in a buffer. */
    if (piece->image_type == CL_MEM_OBJECT_IMAGE1D_BUFFER)
        BELOW(clGetImageInfo)(memory, CL_IMAGE_BUFFER, sizeof(void *), &memory, NULL);
    if (piece->kind == KNOWN_IMAGE && memory == piece->handle)
        return BELOW(clEnqueueReadImage)(queue, memory, CL_TRUE, corner, piece->region, 0, 0, data,
                                         0, NULL, NULL);
    return BELOW(clEnqueueReadBuffer)(queue, memory, CL_TRUE, piece->offset, piece->size, data, 0,
                                      NULL, NULL);
}

/* A replay has its memory at other addresses. */
static bool holds_pointers(const char *data, size_t size)
{
    known_lock();

    bool is_found = known_has_svm_pointer(data, size);
    known_unlock();
    return is_found;
}

static const char *store_piece(struct piece *piece, const char *data, bool is_after)
{
    struct store_name *name = is_after ? &piece->after : &piece->before;

    if (holds_pointers(data, piece->size))
        return "its memory holds pointers into SVM";
    *name = store_name_of(STORE_DATA, data, piece->size);
    if (is_after && strcmp(name->text, piece->before.text) == 0)
        return NULL;
    return folder_put(STORE_DATA, name, (struct os_bytes){data, piece->size})
               ? NULL
               : folder_stop_reason();
}

static const char *take_copy(cl_command_queue queue, struct piece *piece, bool is_after)
{
    /* Kept from one launch to the next, since fresh pages cost more than reading into them. */
    static char *data;
    static size_t room;

    if (piece->size > room) {
        free(data);
        data = heap_get(piece->size);
        room = data ? piece->size : 0;
    }
    if (!data)
        return "memory ran short";
    if (read_piece(queue, piece, data) != CL_SUCCESS)
        return "the driver would not give the contents of an argument";
    return store_piece(piece, data, is_after);
}

/* A CPU's large buffers need no copy. One on the program's own pointer is not mapped, since that
 * may write to the program's memory. */
static void *map_piece(cl_command_queue queue, const struct piece *piece)
{
    const cl_mem_flags barred =
        CL_MEM_HOST_NO_ACCESS | CL_MEM_HOST_WRITE_ONLY | CL_MEM_USE_HOST_PTR;
    cl_device_id device = NULL;
    cl_device_type type = 0;

    if (piece->kind != KNOWN_BUFFER || piece->flags & barred || piece->size < SMALLEST_MAPPED)
        return NULL;
    BELOW(clGetCommandQueueInfo)(queue, CL_QUEUE_DEVICE, sizeof(void *), &device, NULL);
    BELOW(clGetDeviceInfo)(device, CL_DEVICE_TYPE, sizeof type, &type, NULL);
    if (!(type & CL_DEVICE_TYPE_CPU))
        return NULL;
    return BELOW(clEnqueueMapBuffer)(queue, (cl_mem)piece->handle, CL_TRUE, CL_MAP_READ,
                                     piece->offset, piece->size, 0, NULL, NULL, NULL);
}

static const char *take_piece(cl_command_queue queue, struct piece *piece, bool is_after)
{
    void *mapped = map_piece(queue, piece);
    cl_event unmapped;

    if (!mapped)
        return take_copy(queue, piece, is_after);

    const char *reason = store_piece(piece, mapped, is_after);
    if (BELOW(clEnqueueUnmapMemObject)(queue, (cl_mem)piece->handle, mapped, 0, NULL, &unmapped) ==
        CL_SUCCESS) {
        BELOW(clWaitForEvents)(1, &unmapped);
        BELOW(clReleaseEvent)(unmapped);
    }
    return reason;
}

const char *snapshot_take(struct scene *scene, bool is_after)
{
    const char *reason = NULL;

    for (size_t i = 0; i < scene->piece_count && !reason; i++) {
        if (!folder_may_hold(scene->pieces[i].size))
            return folder_stop_reason();
        reason = take_piece(scene->queue, &scene->pieces[i], is_after);
    }
    return reason;
}
