/* Primary contexts, each thread's stack of them, and the objects that they own. */
#include "driver.h"

pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct CUctx_st contexts[MAX_DEVICES];
static struct object *objects;
static __thread CUcontext stack[64];
static __thread unsigned depth;

void unlock(int *locked) {
    pthread_mutex_unlock(&lock);
}

CUresult sticky_error(CUcontext context) {
    return context->error;
}

CUdevice device_of(CUcontext context) {
    return context - contexts;
}

CUresult usable_context(CUcontext *out) {
    TRY(check_device(0));
    REQUIRE(depth > 0, INVALID_CONTEXT);
    *out = stack[depth - 1];
    REQUIRE((*out)->retained, CONTEXT_IS_DESTROYED);
    return (*out)->error;
}

void *create(size_t bytes, enum kind kind, CUcontext context, void (*release)(void *object)) {
    struct object *object = calloc(1, bytes);
    *object = (struct object) {kind, context, objects, &objects, release};
    if (objects) {
        objects->link = &object->next;
    }
    return objects = object;
}

bool is_live(const void *handle, enum kind kind) {
    return handle && ((const struct object *) handle)->kind == kind;
}

CUresult check(const void *handle, enum kind kind, CUcontext context) {
    REQUIRE(is_live(handle, kind) && ((const struct object *) handle)->context == context, INVALID_HANDLE);
    return CUDA_SUCCESS;
}

/* May let go of the lock for a while. */
CUresult destroy(void *handle) {
    struct object *object = handle;
    if (object->kind != DESTROYED) {
        object->kind = DESTROYED;
        if ((*object->link = object->next)) {
            object->next->link = object->link;
        }
        if (object->release) {
            object->release(object);
        }
    }
    return CUDA_SUCCESS;
}

long weft_live_handles(void) {
    LOCK;
    long count = 0;
    for (struct object *object = objects; object; object = object->next) {
        count += object->kind != FUNCTION_HANDLE && !(object->context && (CUstream) object == object->context->null_stream);
    }
    return count;
}

CUresult cuDevicePrimaryCtxRetain(CUcontext *out, CUdevice device) {
    LOCK;
    TRY(check_device(device));
    TRY(contexts[device].error);
    *out = &contexts[device];
    (*out)->retained++;
    return CUDA_SUCCESS;
}

/* The last release frees all that the context owns, and clears its error. */
CUresult cuDevicePrimaryCtxRelease_v2(CUdevice device) {
    LOCK;
    TRY(check_device(device));
    CUcontext context = &contexts[device];
    if (context->retained == 1) {
        drain(context);
    }
    REQUIRE(context->retained, INVALID_CONTEXT);
    if (--context->retained == 0) {
        for (struct object *object = objects; object && !context->retained;) {
            bool owned = object->context == context;
            object = owned ? (destroy(object), objects) : object->next;
        }
        context->error = CUDA_SUCCESS;
    }
    return CUDA_SUCCESS;
}

CUresult cuCtxGetCurrent(CUcontext *out) {
    TRY(check_device(0));
    *out = depth ? stack[depth - 1] : NULL;
    return CUDA_SUCCESS;
}

static CUresult place(CUcontext context, unsigned position) {
    TRY(check_device(0));
    REQUIRE(context >= contexts && context < contexts + MAX_DEVICES, INVALID_CONTEXT);
    REQUIRE(position < LENGTH(stack), OUT_OF_MEMORY);
    stack[position] = context;
    depth = position + 1;
    return CUDA_SUCCESS;
}

CUresult cuCtxPushCurrent_v2(CUcontext context) {
    return place(context, depth);
}

CUresult cuCtxSetCurrent(CUcontext context) {
    TRY(check_device(0));
    if (context) {
        return place(context, depth - (depth > 0));
    }
    depth -= depth > 0;
    return CUDA_SUCCESS;
}

CUresult cuCtxPopCurrent_v2(CUcontext *out) {
    TRY(check_device(0));
    REQUIRE(depth > 0, INVALID_CONTEXT);
    depth--;
    if (out) {
        *out = stack[depth];
    }
    return CUDA_SUCCESS;
}

CUresult cuCtxSynchronize(void) {
    LOCK_CONTEXT;
    return drain(context);
}
