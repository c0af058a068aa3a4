#include "simulation.h"

#include "os_program.h"

void simulation_prepare(const struct check_settings *settings, const char *library)
{
    static const char *const variables[][2] = {
        {"CLSHIM_DRIVERS", "*oclgrind*"}, {"CLSHIM_DEVICES", NULL}, {"OCLGRIND_UNINITIALIZED", "1"},
        {"OCLGRIND_MAX_ERRORS", "200"},   {"OCLGRIND_LOG", NULL},   {"OCLGRIND_INTERACTIVE", NULL},
        {"OCLGRIND_QUICK", NULL},
    };

    for (size_t i = 0; i < COUNT_OF(variables); i++)
        os_program_set(variables[i][0], variables[i][1]);
    if (settings->is_quick)
        os_program_set("OCLGRIND_QUICK", "1");
    if (library)
        os_program_set("OCL_ICD_FILENAMES", library);
}

static cl_int write_range(cl_mem buffer, const struct zone *zone, size_t from, size_t to)
{
    if (from == to)
        return CL_SUCCESS;
    return CL(clEnqueueWriteBuffer)(replay_device.queue, buffer, CL_TRUE, from, to - from,
                                    zone->sent + from, 0, NULL, NULL);
}

/* Oclgrind takes what has not been written for uninitialised. */
static const char *send_set_bytes(struct zones *zones, size_t index)
{
    const struct zone *zone = &zones->items[index];
    size_t from = 0, end = zone_whole(zone).to;
    cl_int status = CL_SUCCESS;
    cl_mem buffer =
        CL(clCreateBuffer)(replay_device.context, CL_MEM_READ_WRITE, end, NULL, &status);

    zones->run.memory[index].object = buffer;
    for (size_t i = 0; i < zone->unset.count && status == CL_SUCCESS; i++) {
        status = write_range(buffer, zone, from, zone->unset.items[i].from);
        from = zone->unset.items[i].to;
    }
    if (status == CL_SUCCESS)
        status = write_range(buffer, zone, from, end);
    return replay_device_failure("writing its memory", status);
}

const char *simulation_run(const struct subject *subject, const struct check_settings *settings)
{
    struct layout layout = {.pad = ZONES_USUAL_PAD, .is_apart = true};
    struct zones zones;

    /* Oclgrind sees neither the end of a sub-buffer nor what is uninitialised in one. */
    if (settings->kind != FINDING_CRASHES)
        layout.bare = &subject->launch->arguments[settings->argument];

    const char *fault = zones_open(&zones, subject, layout);
    for (size_t i = 0; i < zones.count && !fault; i++) {
        if (settings->kind == FINDING_READS_UNSET && zones.items[i].unset.count)
            fault = send_set_bytes(&zones, i);
        else
            fault = zones_send(&zones, i);
    }
    if (!fault)
        zones_run(&zones, 0, &fault);
    zones_close(&zones);
    return fault;
}
