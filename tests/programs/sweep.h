/* Calls every routed function with distinct arguments, and checks what the mock received. */
#pragma once

#include "api.h"
#include "echo.h"

#ifdef _WIN32
#define SWEEP_ELF_ONLY(function) NULL
#else
#define SWEEP_ELF_ONLY(function) (function)
#endif

struct sweep {
    cl_platform_id platform;
    void *object;
    cl_context_properties properties[3];
    struct mock_echo *echo; /* NULL if no call should reach a driver */

    uint64_t sent[16];
    size_t count;
    cl_int status;
    void *pointer;
    bool stack_moved;
};

/* With stdcall the callee pops the arguments, so a stub of the wrong type would leave this off. */
__attribute__((always_inline)) static inline uintptr_t sweep_stack(void)
{
    uintptr_t pointer = 0;

#if defined(_WIN32) && defined(__i386__)
    __asm__ volatile("mov %%esp, %0" : "=r"(pointer) : : "memory");
#endif
    return pointer;
}

void *sweep_pointer(int index);
void *sweep_list(const struct sweep *sweep);
uint64_t sweep_number(int slot, int index);
void sweep_expect(struct sweep *sweep, const uint64_t *args, size_t count);

/* Prints the function's name and "ok", an error code, "none" or what went wrong. `linked` is NULL
 * for a function that only the address queries give. */
void sweep_one(struct sweep *sweep, int slot, api_fn linked, void (*call)(struct sweep *, api_fn),
               bool has_status, bool has_pointer);

void sweep_all(struct sweep *sweep);
