/* Graphs. Of the nodes that are free to run, the one added last goes first, so that a missing edge shows. */
#include "driver.h"

struct CUgraphNode_st {
    CUgraph graph;
    CUgraphNode earlier; /* the one added before it */
    CUcontext context;
    struct command *command;
    bool scheduled;
    size_t count;
    CUgraphNode dependencies[];
};

struct CUgraph_st {
    struct object object;
    CUgraphNode last;
};

struct CUgraphExec_st {
    struct object object;
    struct command *commands;
    struct point last_launch;
};

static struct command *duplicate(const struct command *command) {
    struct command *copy = memcpy(new_command(command->kind, command->bytes), command, sizeof *command + command->bytes);
    copy->next = NULL;
    return copy;
}

static void release_graph(void *object) {
    for (CUgraphNode node = ((CUgraph) object)->last; node; node = node->earlier) {
        free(node->command);
    }
}

CUresult cuGraphCreate(CUgraph *out, unsigned flags) {
    LOCK;
    TRY(check_device(0));
    REQUIRE(out && flags == 0, INVALID_VALUE);
    *out = create(sizeof **out, GRAPH, NULL, release_graph);
    return CUDA_SUCCESS;
}

CUresult cuGraphDestroy(CUgraph graph) {
    LOCK;
    REQUIRE(is_live(graph, GRAPH), INVALID_VALUE);
    return destroy(graph);
}

/* Takes over the command. */
static CUresult add(CUgraphNode *out, CUgraph graph, const CUgraphNode *dependencies, size_t count, CUcontext context,
        struct command *command) {
    bool valid = out && is_live(graph, GRAPH) && (dependencies || !count);
    for (size_t i = 0; valid && i < count; i++) {
        valid = dependencies[i] && dependencies[i]->graph == graph;
        for (size_t j = 0; j < i; j++) {
            valid &= dependencies[j] != dependencies[i];
        }
    }
    if (!valid) {
        free(command);
        return CUDA_ERROR_INVALID_VALUE;
    }
    CUgraphNode node = malloc(sizeof *node + count * sizeof *dependencies);
    *node = (struct CUgraphNode_st) {graph, graph->last, context, command, false, count};
    for (size_t i = 0; i < count; i++) {
        node->dependencies[i] = dependencies[i];
    }
    *out = graph->last = node;
    return CUDA_SUCCESS;
}

CUresult cuGraphAddKernelNode_v2(CUgraphNode *out, CUgraph graph, const CUgraphNode *dependencies, size_t count,
        const CUDA_KERNEL_NODE_PARAMS *kernel) {
    LOCK_CONTEXT;
    REQUIRE(kernel, INVALID_VALUE);
    CUlaunchConfig config = {kernel->gridDimX, kernel->gridDimY, kernel->gridDimZ, kernel->blockDimX, kernel->blockDimY,
            kernel->blockDimZ, kernel->sharedMemBytes, NULL, NULL, 0};
    struct command *command;
    TRY(prepare_launch(context, &config, kernel->func, kernel->kernelParams, kernel->extra, &command));
    return add(out, graph, dependencies, count, context, command);
}

/* Returns 0 if the memory is not of the stated type. */
static uint64_t endpoint(CUmemorytype type, const void *host, CUdeviceptr device, size_t offset) {
    uint64_t address = (type == CU_MEMORYTYPE_HOST ? (uint64_t) host : device) + offset;
    char *ignored;
    enum residence residence = locate(address, 0, &ignored);
    return type == CU_MEMORYTYPE_UNIFIED || (type == CU_MEMORYTYPE_HOST && residence != DEVICE)
            || (type == CU_MEMORYTYPE_DEVICE && residence >= PINNED) ? address : 0;
}

CUresult cuGraphAddMemcpyNode(CUgraphNode *out, CUgraph graph, const CUgraphNode *dependencies, size_t count,
        const CUDA_MEMCPY3D *copy, CUcontext owner) {
    LOCK_CONTEXT;
    REQUIRE(owner == context, INVALID_CONTEXT);
    REQUIRE(copy && copy->WidthInBytes && copy->Height && copy->Depth, INVALID_VALUE);
    REQUIRE(!copy->srcLOD && !copy->dstLOD && !copy->reserved0 && !copy->reserved1, INVALID_VALUE);
    REQUIRE(copy->Depth == 1 && !copy->srcZ && !copy->dstZ, NOT_SUPPORTED);
    REQUIRE(!copy->srcPitch || copy->srcPitch >= copy->srcXInBytes + copy->WidthInBytes, INVALID_VALUE);
    REQUIRE(!copy->dstPitch || copy->dstPitch >= copy->dstXInBytes + copy->WidthInBytes, INVALID_VALUE);
    struct command *command;
    TRY(prepare_transfer((struct transfer) {
        .target = endpoint(copy->dstMemoryType, copy->dstHost, copy->dstDevice, copy->dstXInBytes + copy->dstY * copy->dstPitch),
        .source = endpoint(copy->srcMemoryType, copy->srcHost, copy->srcDevice, copy->srcXInBytes + copy->srcY * copy->srcPitch),
        .width = copy->WidthInBytes, .height = copy->Height, .target_pitch = copy->dstPitch, .source_pitch = copy->srcPitch,
    }, &command));
    return add(out, graph, dependencies, count, context, command);
}

CUresult cuGraphAddMemsetNode(CUgraphNode *out, CUgraph graph, const CUgraphNode *dependencies, size_t count,
        const CUDA_MEMSET_NODE_PARAMS *fill, CUcontext owner) {
    LOCK_CONTEXT;
    REQUIRE(owner == context, INVALID_CONTEXT);
    REQUIRE(fill && fill->width && fill->height, INVALID_VALUE);
    REQUIRE(fill->elementSize == 1 || fill->elementSize == 2 || fill->elementSize == 4, INVALID_VALUE);
    struct command *command;
    TRY(prepare_transfer((struct transfer) {.target = fill->dst, .target_pitch = fill->pitch, .value = fill->value,
            .element_bytes = fill->elementSize, .width = fill->width * fill->elementSize, .height = fill->height}, &command));
    return add(out, graph, dependencies, count, context, command);
}

static CUgraphNode last_ready(CUgraph graph) {
    for (CUgraphNode node = graph->last; node; node = node->earlier) {
        bool ready = !node->scheduled;
        for (size_t i = 0; ready && i < node->count; i++) {
            ready = node->dependencies[i]->scheduled;
        }
        if (ready) {
            return node;
        }
    }
    return NULL;
}

static void release_exec(void *object) {
    for (struct command *command = ((CUgraphExec) object)->commands, *later; command; command = later) {
        later = command->next;
        free(command);
    }
}

CUresult cuGraphInstantiateWithFlags(CUgraphExec *out, CUgraph graph, unsigned long long flags) {
    LOCK_CONTEXT;
    REQUIRE(out && is_live(graph, GRAPH), INVALID_VALUE);
    REQUIRE(flags == 0, NOT_SUPPORTED);
    for (CUgraphNode node = graph->last; node; node = node->earlier) {
        REQUIRE(node->context == context, INVALID_CONTEXT);
        node->scheduled = false;
    }
    *out = create(sizeof **out, GRAPH_EXEC, context, release_exec);
    struct command **end = &(*out)->commands;
    for (CUgraphNode node; (node = last_ready(graph)); end = &(*end)->next) {
        node->scheduled = true;
        *end = duplicate(node->command);
    }
    return CUDA_SUCCESS;
}

/* Launches of one graph never overlap, whatever their streams. */
CUresult cuGraphLaunch(CUgraphExec exec, CUstream stream) {
    LOCK_CONTEXT;
    REQUIRE(check(exec, GRAPH_EXEC, context) == CUDA_SUCCESS, INVALID_VALUE);
    TRY(resolve_stream(context, &stream));
    for (struct command *command = exec->commands; command; command = command->next) {
        TRY(command->kind == LAUNCH ? check(command->function, FUNCTION_HANDLE, context) : CUDA_SUCCESS);
    }
    submit_wait(stream, exec->last_launch);
    for (struct command *command = exec->commands; command; command = command->next) {
        exec->last_launch = submit(stream, duplicate(command));
    }
    return CUDA_SUCCESS;
}

CUresult cuGraphExecDestroy(CUgraphExec exec) {
    LOCK_CONTEXT;
    REQUIRE(check(exec, GRAPH_EXEC, context) == CUDA_SUCCESS, INVALID_VALUE);
    return destroy(exec);
}
