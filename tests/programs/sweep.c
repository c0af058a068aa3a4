#include "sweep.h"

#include "client.h"

#include <string.h>

enum {
    UNTOUCHED = 12345
};

static uint64_t buffers[17][2048];

void *sweep_pointer(int index)
{
    memset(buffers[index], 0, sizeof buffers[index]);
    return buffers[index];
}

void *sweep_list(const struct sweep *sweep)
{
    return memcpy(sweep_pointer(16), &sweep->object, sizeof sweep->object);
}

/* Every byte differs between arguments, so a swap or a lost half shows. */
uint64_t sweep_number(int slot, int index)
{
    return 0x0101010101010101U * (uint64_t)(index + 1) + 0x1020304050607000U + (uint64_t)slot;
}

void sweep_expect(struct sweep *sweep, const uint64_t *args, size_t count)
{
    memcpy(sweep->sent, args, count * sizeof *args);
    sweep->count = count;
    sweep->status = UNTOUCHED;
    sweep->pointer = sweep;
    if (sweep->echo) {
        sweep->echo->armed = true;
        sweep->echo->slot = -1;
    }
}

static void judge_arrival(const struct sweep *sweep, int slot, bool has_status, bool has_pointer)
{
    const struct mock_echo *echo = sweep->echo;

    if (echo->slot != slot)
        printf("reached %s\n", api_functions[echo->slot].name);
    else if (memcmp(echo->args, sweep->sent, sweep->count * sizeof *sweep->sent) != 0)
        puts("arguments changed");
    else if (has_status && sweep->status != (echo->succeed ? CL_SUCCESS : MOCK_STATUS(slot)))
        puts("status changed");
    else if (has_pointer && sweep->pointer != MOCK_POINTER(slot))
        puts("result changed");
    else
        puts("ok");
}

void sweep_one(struct sweep *sweep, int slot, api_fn linked, void (*call)(struct sweep *, api_fn),
               bool has_status, bool has_pointer)
{
    const char *name = api_functions[slot].name;

    printf("%s=", name);
    call(sweep, linked ? linked : (api_fn)clGetExtensionFunctionAddress(name));
    if (sweep->stack_moved)
        puts("the stack moved");
    else if (sweep->echo && !sweep->echo->armed)
        judge_arrival(sweep, slot, has_status, has_pointer);
    else if (has_pointer && sweep->pointer)
        puts("failed without returning NULL");
    else if (has_status)
        printf("%d\n", (int)sweep->status);
    else
        puts("none");
    if (sweep->echo)
        sweep->echo->armed = false;
}

static void sweep_platform(const char *name, bool succeed)
{
    cl_platform_id platform = client_platform(name);
    struct sweep sweep = {
        .platform = platform,
        .object = platform, /* the mock's objects are all alike */
        .properties = {CL_CONTEXT_PLATFORM, (cl_context_properties)platform, 0},
        .echo = clGetExtensionFunctionAddressForPlatform(platform, MOCK_ECHO_NAME),
    };

    if (!sweep.echo)
        client_fail("the platform gave no echo");
    sweep.echo->succeed = succeed;
    sweep_all(&sweep);
}

COMMAND(sweep, 1)
{
    sweep_platform(args[0], false);
}

COMMAND(sweep_succeeding, 1)
{
    sweep_platform(args[0], true);
}

COMMAND(sweep_null, 0)
{
    sweep_all(&(struct sweep){0});
}
