/* Copies and fills. A call waits for one only where the documentation promises that it does. */
#include "driver.h"

static size_t extent(const struct transfer *transfer, size_t pitch) {
    return transfer->height && transfer->width ? (transfer->height - 1) * pitch + transfer->width : 0;
}

static enum residence residence(uint64_t address) {
    char *host;
    return locate(address, 0, &host);
}

/* Finds both ends in the host's memory. */
static bool resolve(const struct transfer *transfer, char **target, char **source) {
    enum residence to = locate(transfer->target, extent(transfer, transfer->target_pitch), target);
    return transfer->element_bytes ? to >= PINNED
            : to && locate(transfer->source, extent(transfer, transfer->source_pitch), source);
}

CUresult prepare_transfer(struct transfer transfer, struct command **out) {
    char *target, *source;
    size_t step = transfer.element_bytes ?: 1;
    REQUIRE(resolve(&transfer, &target, &source) && transfer.target % step == 0, INVALID_VALUE);
    REQUIRE(transfer.height <= 1 || (transfer.target_pitch >= transfer.width && transfer.target_pitch % step == 0
            && (transfer.element_bytes || transfer.source_pitch >= transfer.width)), INVALID_VALUE);
    *out = new_command(TRANSFER, 0);
    (*out)->transfer = transfer;
    return CUDA_SUCCESS;
}

static void fill(char *target, const struct transfer *transfer) {
    size_t done = transfer->width ? transfer->element_bytes : 0;
    memcpy(target, &transfer->value, done);
    for (; done < transfer->width; done *= 2) {
        memcpy(target + done, target, done < transfer->width - done ? done : transfer->width - done);
    }
}

/* Overlapping copies are undefined, so they give garbage. */
static void copy(char *target, const char *source, size_t bytes) {
    if (target != source && target < source + bytes && source < target + bytes) {
        memset(target, GARBAGE, bytes);
    } else {
        memmove(target, source, bytes);
    }
}

CUresult run_transfer(const struct command *command) {
    const struct transfer *transfer = &command->transfer;
    char *target, *source = NULL;
    {
        LOCK;
        if (!resolve(transfer, &target, &source)) {
            fprintf(stderr, "The CUDA test driver stopped a copy or fill of %#lx: its memory was freed\n", transfer->target);
            return CUDA_ERROR_ILLEGAL_ADDRESS;
        }
    }
    for (size_t y = 0; y < transfer->height; y++) {
        if (transfer->element_bytes) {
            fill(target + y * transfer->target_pitch, transfer);
        } else {
            copy(target + y * transfer->target_pitch, source + y * transfer->source_pitch, transfer->width);
        }
    }
    return CUDA_SUCCESS;
}

/* A pageable source is staged, so that even cuMemcpyHtoD returns before the device has the data. */
static CUresult start(CUcontext context, CUstream stream, struct transfer transfer, bool synchronous) {
    struct command *command;
    TRY(resolve_stream(context, &stream));
    if (!transfer.width || !transfer.height) {
        return CUDA_SUCCESS;
    }
    TRY(prepare_transfer(transfer, &command));
    enum residence to = residence(transfer.target), from = transfer.element_bytes ? DEVICE : residence(transfer.source);
    if (from == PAGEABLE && to == DEVICE) {
        if (synchronous) {
            await((struct point) {stream, stream->submitted});
        }
        command = realloc(command, sizeof *command + transfer.width);
        command->transfer.source = (uint64_t) memcpy(command->data, (void *) transfer.source, transfer.width);
        synchronous = false;
    }
    struct point end = submit(stream, command);
    if (synchronous || to == PAGEABLE || (from != DEVICE && to != DEVICE)) {
        await(end);
    }
    return context->error;
}

#define COPY(to, from, bytes) (struct transfer) {.target = (uint64_t) (to), .source = (uint64_t) (from), .width = bytes, .height = 1}

CUresult cuMemcpyAsync(CUdeviceptr target, CUdeviceptr source, size_t bytes, CUstream stream) {
    LOCK_CONTEXT;
    return start(context, stream, COPY(target, source, bytes), false);
}

CUresult cuMemcpyHtoD_v2(CUdeviceptr target, const void *source, size_t bytes) {
    LOCK_CONTEXT;
    REQUIRE(!bytes || (residence(target) >= PINNED && residence((uint64_t) source) != DEVICE), INVALID_VALUE);
    return start(context, NULL, COPY(target, source, bytes), true);
}

CUresult cuMemcpyDtoH_v2(void *target, CUdeviceptr source, size_t bytes) {
    LOCK_CONTEXT;
    REQUIRE(!bytes || (residence(source) >= PINNED && residence((uint64_t) target) != DEVICE), INVALID_VALUE);
    return start(context, NULL, COPY(target, source, bytes), true);
}

static CUresult start_fill(CUdeviceptr target, size_t pitch, uint32_t value, uint32_t element_bytes, size_t width,
        size_t height, CUstream stream) {
    LOCK_CONTEXT;
    return start(context, stream, (struct transfer) {.target = target, .target_pitch = pitch, .value = value,
            .element_bytes = element_bytes, .width = width * element_bytes, .height = height}, false);
}

CUresult cuMemsetD8Async(CUdeviceptr target, unsigned char value, size_t count, CUstream stream) {
    return start_fill(target, 0, value, 1, count, 1, stream);
}

CUresult cuMemsetD16Async(CUdeviceptr target, unsigned short value, size_t count, CUstream stream) {
    return start_fill(target, 0, value, 2, count, 1, stream);
}

CUresult cuMemsetD32Async(CUdeviceptr target, unsigned value, size_t count, CUstream stream) {
    return start_fill(target, 0, value, 4, count, 1, stream);
}

CUresult cuMemsetD2D32Async(CUdeviceptr target, size_t pitch, unsigned value, size_t width, size_t height, CUstream stream) {
    return start_fill(target, pitch, value, 4, width, height, stream);
}
