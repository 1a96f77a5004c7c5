/* Device memory and pinned host memory. */
#include "driver.h"
#include <search.h>
#include <sys/mman.h>
#include <unistd.h>

/* Device addresses are beyond any that the host maps. They are far apart, and are never used twice. */
#define DEVICE_ADDRESSES (UINT64_C(1) << 53)
#define GAP (1 << 20)
#define ALIGNMENT 256
#define CHUNK (4 << 20)

struct allocation {
    struct object object;
    uint64_t start;
    size_t bytes;
    char *host;
};

static void *allocations;
static uint64_t next_address = DEVICE_ADDRESSES;

static bool is_pinned(const struct allocation *memory) {
    return memory->start < DEVICE_ADDRESSES;
}

static int compare(const void *left, const void *right) {
    const struct allocation *a = left, *b = right;
    return a->start < b->start ? -(b->start - a->start >= a->bytes) : a->start - b->start >= b->bytes;
}

static struct allocation *find_allocation(uint64_t address) {
    struct allocation key = {.start = address, .bytes = 1}, **found = tfind(&key, &allocations, compare);
    return found ? *found : NULL;
}

enum residence locate(uint64_t address, size_t bytes, char **host) {
    struct allocation *memory = find_allocation(address);
    if (!memory) {
        *host = (char *) address;
        return address && address < DEVICE_ADDRESSES ? PAGEABLE : INVALID;
    }
    *host = memory->host + (address - memory->start);
    return bytes > memory->bytes - (address - memory->start) ? INVALID : is_pinned(memory) ? PINNED : DEVICE;
}

bool find_window(CUcontext context, uint64_t address, struct window *out) {
    LOCK;
    struct allocation *memory = find_allocation(address);
    if (!memory || (memory->object.context != context && !is_pinned(memory))) {
        return false;
    }
    *out = (struct window) {.space = GLOBAL, .start = memory->start, .bytes = memory->bytes, .host = memory->host};
    return true;
}

/* A large allocation maps one chunk of garbage again and again, so that it costs only the pages that are written. */
static char *map_garbage(size_t bytes) {
    static int file = -1;
    if (file < 0 && (file = memfd_create("garbage", MFD_CLOEXEC)) >= 0) {
        char page[4096];
        memset(page, GARBAGE, sizeof page);
        for (size_t done = 0; done < CHUNK; done += sizeof page) {
            if (write(file, page, sizeof page) != sizeof page) {
                abort();
            }
        }
    }
    char *start = mmap(NULL, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    for (size_t done = 0; start != MAP_FAILED && done < bytes; done += CHUNK) {
        if (mmap(start + done, bytes - done < CHUNK ? bytes - done : CHUNK, PROT_READ | PROT_WRITE,
                MAP_PRIVATE | MAP_FIXED | MAP_NORESERVE, file, 0) == MAP_FAILED) {
            munmap(start, bytes);
            return NULL;
        }
    }
    return start == MAP_FAILED ? NULL : start;
}

/* Pinned memory is mapped whatever its size, so that the host crashes if it is used once freed. */
static bool is_mapped(bool pinned, size_t bytes) {
    return pinned || bytes >= CHUNK;
}

static void release(void *object) {
    struct allocation *memory = object;
    tdelete(memory, &allocations, compare);
    memory->object.context->allocated -= is_pinned(memory) ? 0 : memory->bytes;
    drain(memory->object.context); /* another thread's work may have found it in the meantime */
    if (is_mapped(is_pinned(memory), memory->bytes)) {
        munmap(memory->host, memory->bytes);
    } else {
        free(memory->host);
    }
}

static CUresult allocate(size_t bytes, bool pinned, uint64_t *out) {
    LOCK_CONTEXT;
    REQUIRE(out && bytes > 0, INVALID_VALUE);
    REQUIRE(pinned || (bytes <= settings.memory && context->allocated + bytes <= settings.memory), OUT_OF_MEMORY);
    char *host = is_mapped(pinned, bytes) ? map_garbage(bytes) : memset(malloc(bytes), GARBAGE, bytes);
    REQUIRE(host, OUT_OF_MEMORY);
    struct allocation *memory = create(sizeof *memory, ALLOCATION, context, release);
    memory->host = host;
    memory->bytes = bytes;
    *out = memory->start = pinned ? (uint64_t) host : next_address + ALIGNMENT;
    if (!pinned) {
        next_address += ROUND_UP(bytes, GAP) + GAP;
        context->allocated += bytes;
    }
    tsearch(memory, &allocations, compare);
    return CUDA_SUCCESS;
}

static CUresult free_allocation(uint64_t start, bool pinned) {
    LOCK_CONTEXT;
    TRY(drain(context));
    struct allocation *memory = find_allocation(start);
    REQUIRE(!start || (memory && memory->start == start && is_pinned(memory) == pinned), INVALID_VALUE);
    return start ? destroy(memory) : CUDA_SUCCESS;
}

CUresult cuMemAlloc_v2(CUdeviceptr *out, size_t bytes) {
    return allocate(bytes, false, (uint64_t *) out);
}

CUresult cuMemHostAlloc(void **out, size_t bytes, unsigned flags) {
    REQUIRE(flags < 2 * CU_MEMHOSTALLOC_WRITECOMBINED, INVALID_VALUE);
    return allocate(bytes, true, (uint64_t *) out);
}

CUresult cuMemFree_v2(CUdeviceptr start) {
    return free_allocation(start, false);
}

CUresult cuMemFreeHost(void *start) {
    return free_allocation((uint64_t) start, true);
}

CUresult cuMemGetAddressRange_v2(CUdeviceptr *start, size_t *bytes, CUdeviceptr address) {
    LOCK_CONTEXT;
    struct allocation *memory = find_allocation(address);
    REQUIRE(memory, NOT_FOUND);
    if (start) {
        *start = memory->start;
    }
    if (bytes) {
        *bytes = memory->bytes;
    }
    return CUDA_SUCCESS;
}

CUresult cuPointerGetAttribute(void *out, CUpointer_attribute attribute, CUdeviceptr address) {
    LOCK;
    TRY(check_device(0));
    struct allocation *memory = find_allocation(address);
    REQUIRE(out && memory, INVALID_VALUE);
    switch (attribute) {
    case CU_POINTER_ATTRIBUTE_CONTEXT: *(CUcontext *) out = memory->object.context; break;
    case CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL: *(int *) out = device_of(memory->object.context); break;
    case CU_POINTER_ATTRIBUTE_MEMORY_TYPE: *(int *) out = is_pinned(memory) ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_DEVICE; break;
    case CU_POINTER_ATTRIBUTE_IS_MANAGED: *(int *) out = 0; break;
    case CU_POINTER_ATTRIBUTE_RANGE_START_ADDR: *(uint64_t *) out = memory->start; break;
    case CU_POINTER_ATTRIBUTE_RANGE_SIZE: *(size_t *) out = memory->bytes; break;
    case CU_POINTER_ATTRIBUTE_HOST_POINTER: REQUIRE(is_pinned(memory), INVALID_VALUE); /* fall through */
    case CU_POINTER_ATTRIBUTE_DEVICE_POINTER: *(uint64_t *) out = address; break;
    default: return CUDA_ERROR_INVALID_VALUE;
    }
    return CUDA_SUCCESS;
}
