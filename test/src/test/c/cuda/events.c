/* Events. Each stands for the point in a stream at which it was last recorded. */
#include "driver.h"

CUresult cuEventCreate(CUevent *out, unsigned flags) {
    LOCK_CONTEXT;
    REQUIRE(out && !(flags & ~(CU_EVENT_BLOCKING_SYNC | CU_EVENT_DISABLE_TIMING)), INVALID_VALUE);
    *out = create(sizeof **out, EVENT, context, NULL);
    (*out)->timed = !(flags & CU_EVENT_DISABLE_TIMING);
    return CUDA_SUCCESS;
}

CUresult cuEventDestroy_v2(CUevent event) {
    LOCK_CONTEXT;
    TRY(check(event, EVENT, context));
    return destroy(event);
}

CUresult cuEventRecord(CUevent event, CUstream stream) {
    LOCK_CONTEXT;
    TRY(check(event, EVENT, context));
    TRY(resolve_stream(context, &stream));
    struct command *command = new_command(RECORD, 0);
    command->event = event;
    event->point = submit(stream, command);
    return CUDA_SUCCESS;
}

CUresult cuEventQuery(CUevent event) {
    LOCK_CONTEXT;
    TRY(check(event, EVENT, context));
    return has_passed(event->point) ? CUDA_SUCCESS : CUDA_ERROR_NOT_READY;
}

CUresult cuEventSynchronize(CUevent event) {
    LOCK_CONTEXT;
    TRY(check(event, EVENT, context));
    await(event->point);
    return context->error;
}

/* This one call takes an event of another context. */
CUresult cuStreamWaitEvent(CUstream stream, CUevent event, unsigned flags) {
    LOCK_CONTEXT;
    TRY(resolve_stream(context, &stream));
    REQUIRE(is_live(event, EVENT), INVALID_HANDLE);
    REQUIRE(flags == CU_EVENT_WAIT_DEFAULT, INVALID_VALUE);
    submit_wait(stream, event->point);
    return CUDA_SUCCESS;
}

#undef cuEventElapsedTime

CUresult cuEventElapsedTime(float *millis, CUevent start, CUevent end) {
    LOCK_CONTEXT;
    TRY(check(start, EVENT, context));
    TRY(check(end, EVENT, context));
    REQUIRE(start->timed && end->timed && start->point.stream && end->point.stream, INVALID_HANDLE);
    REQUIRE(has_passed(start->point) && has_passed(end->point), NOT_READY);
    *millis = (end->time.tv_sec - start->time.tv_sec) * 1e3 + (end->time.tv_nsec - start->time.tv_nsec) / 1e6;
    return CUDA_SUCCESS;
}

CUresult cuEventElapsedTime_v2(float *millis, CUevent start, CUevent end) {
    return cuEventElapsedTime(millis, start, end);
}
