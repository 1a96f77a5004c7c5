package dev.weft.backend.cuda;

/** The numbers that Weft uses, under their names in {@code cuda.h}. */
final class Constants {
    static final int CUDA_SUCCESS = 0;
    static final int CUDA_ERROR_INVALID_VALUE = 1;
    static final int CUDA_ERROR_OUT_OF_MEMORY = 2;
    static final int CUDA_ERROR_NO_DEVICE = 100;
    static final int CUDA_ERROR_NO_BINARY_FOR_GPU = 209;
    static final int CUDA_ERROR_NOT_READY = 600;

    static final int CUDA_ERROR_ECC_UNCORRECTABLE = 214;
    static final int CUDA_ERROR_ILLEGAL_ADDRESS = 700;
    static final int CUDA_ERROR_LAUNCH_TIMEOUT = 702;
    static final int CUDA_ERROR_CONTEXT_IS_DESTROYED = 709;
    static final int CUDA_ERROR_ASSERT = 710;
    static final int CUDA_ERROR_HARDWARE_STACK_ERROR = 714;
    static final int CUDA_ERROR_ILLEGAL_INSTRUCTION = 715;
    static final int CUDA_ERROR_MISALIGNED_ADDRESS = 716;
    static final int CUDA_ERROR_INVALID_ADDRESS_SPACE = 717;
    static final int CUDA_ERROR_INVALID_PC = 718;
    static final int CUDA_ERROR_LAUNCH_FAILED = 719;

    static final int CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK = 1;
    static final int CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X = 2;
    static final int CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y = 3;
    static final int CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z = 4;
    static final int CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT = 16;
    static final int CU_DEVICE_ATTRIBUTE_INTEGRATED = 18;
    static final int CU_DEVICE_ATTRIBUTE_PCI_BUS_ID = 33;
    static final int CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR = 75;
    static final int CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR = 76;
    static final int CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN = 97;

    static final int CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK = 0;
    static final int CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES = 1;
    static final int CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES = 3;
    static final int CU_FUNC_ATTRIBUTE_NUM_REGS = 4;
    static final int CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES = 8;

    static final int CU_JIT_ERROR_LOG_BUFFER = 5;
    static final int CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES = 6;
    static final int CU_JIT_GENERATE_LINE_INFO = 13;

    static final int CU_POINTER_ATTRIBUTE_CONTEXT = 1;
    static final int CU_POINTER_ATTRIBUTE_MEMORY_TYPE = 2;
    static final int CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL = 9;
    static final int CU_POINTER_ATTRIBUTE_RANGE_START_ADDR = 11;
    static final int CU_POINTER_ATTRIBUTE_RANGE_SIZE = 12;

    static final int CU_MEMHOSTALLOC_DEVICEMAP = 2;
    static final int CU_MEMORYTYPE_DEVICE = 2;
    static final int CU_STREAM_NON_BLOCKING = 1;
    static final int CU_EVENT_DEFAULT = 0;
    static final int CU_EVENT_DISABLE_TIMING = 2;

    static final int CU_TENSOR_MAP_DATA_TYPE_UINT8 = 0;
    static final int CU_TENSOR_MAP_DATA_TYPE_UINT16 = 1;
    static final int CU_TENSOR_MAP_INTERLEAVE_NONE = 0;
    static final int CU_TENSOR_MAP_SWIZZLE_32B = 1;
    static final int CU_TENSOR_MAP_SWIZZLE_64B = 2;
    static final int CU_TENSOR_MAP_SWIZZLE_128B = 3;
    static final int CU_TENSOR_MAP_L2_PROMOTION_L2_128B = 2;
    static final int CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE = 0;

    private Constants() {}
}
