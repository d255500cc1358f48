/* A stand-in for the CUDA driver, so that all around a launch is tested with no GPU.
 *
 * It runs no GPU code. Device memory is host memory, and a kernel is the C function below of the
 * same name; kernels.ptx has the real ones. Any other kernel does nothing. It is built against
 * NVIDIA's cuda.h, so cuda-bindings reaches it with the real signatures and layouts.
 *
 *   STANDIN_DEVICES  the SM numbers of its devices, such as "86,90"; by default "90"
 *   STANDIN_VERSION  what cuDriverGetVersion says; by default 13000
 *   STANDIN_INIT     "hang", "crash" or the number of an error, for cuInit
 *   STANDIN_MODES    each device's compute mode: 0 default, 2 prohibited, 3 exclusive
 *   STANDIN_MPS      1 for each device that is shared through MPS
 *   STANDIN_TRAP     the number of the error that a trap gives, if not CUDA_ERROR_LAUNCH_FAILED
 *   STANDIN_LOG      a file that gets "EVENT PID DETAIL" for each init, context, refusal, release,
 *                    load and launch. A lock on the file LOG.N is the hold on exclusive device N
 */
#define _GNU_SOURCE
#include <cuda.h>
#include <elf.h>
#include <fcntl.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#define REQUIRE(condition, error) if (!(condition)) return CUDA_ERROR_##error
#define ENTER() if (fault) return fault; REQUIRE(current >= 0, INVALID_CONTEXT)

struct CUmod_st { char *image; size_t size; };
struct CUfunc_st { char name[256]; CUmodule module; unsigned most_shared; };
struct CUarray_st { CUDA_ARRAY3D_DESCRIPTOR shape; size_t row; char *data; };
struct map { char *base; uint64_t dims[2], stride; uint32_t box[2]; };

static int sms[16], numbered[16], devices, current = -1, objects, hold = -1, heap_is_full;
static CUresult fault;

static const char *setting(const char *name, const char *otherwise) {
    return getenv(name) ? getenv(name) : otherwise;
}

static void record(const char *event, long detail) {
    FILE *log = fopen(setting("STANDIN_LOG", "/dev/null"), "a");
    fprintf(log, "%s %d %ld\n", event, getpid(), detail);
    fclose(log);
}

static int numbers(const char *text, int *found) {
    int count = 0;
    for (char *end; count < 16 && (found[count] = strtol(text, &end, 10), end != text); count++)
        text = end + (*end == ',');
    return count;
}

/* A visible device's entry in a list such as STANDIN_MODES. */
static int of_device(const char *list, CUdevice device) {
    int entries[16];
    return numbered[device] < numbers(setting(list, ""), entries) ? entries[numbered[device]] : 0;
}

static int version(void) { return atoi(setting("STANDIN_VERSION", "13000")); }

static CUresult Init(unsigned flags) {
    const char *trouble = setting("STANDIN_INIT", "0"), *chosen = getenv("CUDA_VISIBLE_DEVICES");
    record("init", 0);
    while (!strcmp(trouble, "hang")) pause();
    if (!strcmp(trouble, "crash")) abort();
    if (atoi(trouble)) return atoi(trouble);
    int all[16], visible[16], count = numbers(setting("STANDIN_DEVICES", "90"), all);
    int wanted = chosen ? numbers(chosen, visible) : count;
    for (devices = 0; devices < wanted; devices++) {
        int index = chosen ? visible[devices] : devices;
        if (index < 0 || index >= count) break;
        sms[devices] = all[index];
        numbered[devices] = index;
    }
    return devices ? CUDA_SUCCESS : CUDA_ERROR_NO_DEVICE;
}

static CUresult DriverGetVersion(int *number) { *number = version(); return CUDA_SUCCESS; }
static CUresult DeviceGetCount(int *count) { *count = devices; return CUDA_SUCCESS; }

static CUresult DeviceGet(CUdevice *device, int ordinal) {
    REQUIRE(ordinal < devices, INVALID_DEVICE);
    *device = ordinal;
    return CUDA_SUCCESS;
}

static CUresult DeviceGetName(char *name, int size, CUdevice device) {
    memset(name, '?', size);
    snprintf(name, size, "Stand-in %d", sms[device]);
    return CUDA_SUCCESS;
}

static CUresult DeviceGetAttribute(int *value, CUdevice_attribute which, CUdevice device) {
    REQUIRE(which != CU_DEVICE_ATTRIBUTE_MPS_ENABLED || version() >= 12030, INVALID_VALUE);
    *value = which == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR   ? sms[device] / 10
             : which == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR ? sms[device] % 10
             : which == CU_DEVICE_ATTRIBUTE_COMPUTE_MODE             ? of_device("STANDIN_MODES", device)
             : which == CU_DEVICE_ATTRIBUTE_MPS_ENABLED              ? of_device("STANDIN_MPS", device) : 0;
    return CUDA_SUCCESS;
}

static int take_hold(CUdevice device) {
    char path[4096];
    snprintf(path, sizeof path, "%s.%d", getenv("STANDIN_LOG"), numbered[device]);
    hold = open(path, O_CREAT | O_RDWR | O_CLOEXEC, 0600);
    if (!flock(hold, LOCK_EX | LOCK_NB)) return 1;
    close(hold);
    hold = -1;
    record("refusal", sms[device]);
    return 0;
}

static CUresult DevicePrimaryCtxRetain(CUcontext *context, CUdevice device) {
    int mode = of_device("STANDIN_MODES", device);
    REQUIRE(mode != CU_COMPUTEMODE_PROHIBITED, UNKNOWN);
    if (mode == CU_COMPUTEMODE_EXCLUSIVE_PROCESS && !of_device("STANDIN_MPS", device))
        REQUIRE(take_hold(device), DEVICE_UNAVAILABLE);
    record("context", sms[device]);
    *context = (CUcontext)&sms[device];
    return fault;
}

static CUresult DevicePrimaryCtxRelease(CUdevice device) {
    ENTER();
    record("release", sms[device]);
    if (hold >= 0) close(hold);
    hold = current = -1;
    heap_is_full = 0;
    return CUDA_SUCCESS;
}

static CUresult CtxSetCurrent(CUcontext context) { current = (int *)context - sms; return 0; }
static CUresult CtxSynchronize(void) { ENTER(); return CUDA_SUCCESS; }

static void *make(size_t size) {
    objects++;
    return memset(aligned_alloc(256, (size + 255) & ~255ul), 0, size);
}

static CUresult Free(void *object) { ENTER(); objects--; free(object); return CUDA_SUCCESS; }

/* The detail that is logged is the number of objects that earlier modules left behind. */
static CUresult ModuleLoadData(CUmodule *module, const Elf64_Ehdr *elf) {
    ENTER();
    REQUIRE(!memcmp(elf, ELFMAG, SELFMAG), JIT_COMPILER_NOT_FOUND);
    int sm = (elf->e_ident[EI_ABIVERSION] >= 8 ? elf->e_flags >> 8 : elf->e_flags) & 0xff;
    REQUIRE(sm / 10 == sms[current] / 10 && sm <= sms[current], NO_BINARY_FOR_GPU);
    record("load", objects);
    size_t size = elf->e_shoff + elf->e_shnum * elf->e_shentsize;
    *module = make(sizeof **module + size);
    **module = (struct CUmod_st){memcpy(*module + 1, elf, size), size};
    return CUDA_SUCCESS;
}

static int mentions(CUmodule module, const char *text) {
    return memmem(module->image, module->size, text, strlen(text)) != NULL;
}

static CUresult ModuleGetFunction(CUfunction *function, CUmodule module, const char *name) {
    ENTER();
    REQUIRE(mentions(module, name), NOT_FOUND);
    *function = malloc(sizeof **function);
    **function = (struct CUfunc_st){.module = module, .most_shared = 48 << 10};
    snprintf((*function)->name, sizeof (*function)->name, "%s", name);
    return CUDA_SUCCESS;
}

static CUresult FuncSetAttribute(CUfunction function, CUfunction_attribute which, int value) {
    REQUIRE(which == CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, INVALID_VALUE);
    REQUIRE(value <= 227 << 10, INVALID_VALUE);
    function->most_shared = value;
    return CUDA_SUCCESS;
}

static CUresult MemAlloc(void **address, size_t size) { ENTER(); *address = make(size); return 0; }
static CUresult Copy(void *to, void *from, size_t size) { ENTER(); memcpy(to, from, size); return 0; }

static CUresult Array3DCreate(CUarray *array, const CUDA_ARRAY3D_DESCRIPTOR *shape) {
    ENTER();
    REQUIRE(shape->NumChannels == 1 && !shape->Depth, INVALID_VALUE);
    int format = shape->Format;
    int size = format == CU_AD_FORMAT_FLOAT ? 4 : format == CU_AD_FORMAT_HALF ? 2 : 1 << ((format - 1) % 7);
    size_t row = shape->Width * size;
    *array = make(sizeof **array + row * (shape->Height ?: 1));
    **array = (struct CUarray_st){*shape, row, (char *)(*array + 1)};
    return CUDA_SUCCESS;
}

static CUresult Memcpy2D(const CUDA_MEMCPY2D *copy) {
    ENTER();
    int up = copy->srcMemoryType == CU_MEMORYTYPE_HOST;
    CUarray array = up ? copy->dstArray : copy->srcArray;
    REQUIRE((up ? copy->dstMemoryType : copy->srcMemoryType) == CU_MEMORYTYPE_ARRAY, INVALID_VALUE);
    REQUIRE(copy->WidthInBytes == array->row && copy->Height == (array->shape.Height ?: 1), INVALID_VALUE);
    for (size_t y = 0; y < copy->Height; y++) {
        char *row = array->data + y * array->row;
        if (up) memcpy(row, (char *)copy->srcHost + y * copy->srcPitch, array->row);
        else memcpy((char *)copy->dstHost + y * copy->dstPitch, row, array->row);
    }
    return CUDA_SUCCESS;
}

static CUresult image_object(CUarray **object, const CUDA_RESOURCE_DESC *resource) {
    REQUIRE(resource->resType == CU_RESOURCE_TYPE_ARRAY, INVALID_VALUE);
    *object = make(sizeof **object);
    **object = resource->res.array.hArray;
    return CUDA_SUCCESS;
}

static CUresult TexObjectCreate(CUarray **object, CUDA_RESOURCE_DESC *resource, CUDA_TEXTURE_DESC *how) {
    int is_integer = resource->res.array.hArray->shape.Format < CU_AD_FORMAT_HALF;
    REQUIRE(how->flags == (is_integer ? CU_TRSF_READ_AS_INTEGER : 0), INVALID_VALUE);
    REQUIRE(how->addressMode[1] == CU_TR_ADDRESS_MODE_CLAMP && !how->filterMode, INVALID_VALUE);
    return image_object(object, resource);
}

static CUresult SurfObjectCreate(CUarray **object, CUDA_RESOURCE_DESC *resource) {
    REQUIRE(resource->res.array.hArray->shape.Flags & CUDA_ARRAY3D_SURFACE_LDST, INVALID_VALUE);
    return image_object(object, resource);
}

static CUresult TensorMapEncodeTiled(
    struct map *map, CUtensorMapDataType type, cuuint32_t rank, char *base, const cuuint64_t *dims,
    const cuuint64_t *strides, const cuuint32_t *box, const cuuint32_t *steps,
    CUtensorMapInterleave interleave, CUtensorMapSwizzle swizzle, CUtensorMapL2promotion promotion,
    CUtensorMapFloatOOBfill fill) {
    REQUIRE(interleave == CU_TENSOR_MAP_INTERLEAVE_NONE && swizzle == CU_TENSOR_MAP_SWIZZLE_NONE, INVALID_VALUE);
    REQUIRE(fill == CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE, INVALID_VALUE);
    REQUIRE(sms[current] >= 90, NOT_SUPPORTED);
    REQUIRE((uintptr_t)base % 16 == 0 && strides && steps[rank - 1] == 1, INVALID_VALUE);
    REQUIRE(rank == 1 || strides[0] % 16 == 0, INVALID_VALUE);
    REQUIRE((uintptr_t)map % 64 == 0, INVALID_VALUE);
    *map = (struct map){base, {dims[0], rank > 1 ? dims[1] : 1}, strides[0], {box[0], rank > 1 ? box[1] : 1}};
    return CUDA_SUCCESS;
}

#define KERNEL(kernel) if (!strcmp(function->name, #kernel))
#define ARGUMENT(index, type) (*(type *)arguments[index])
#define EACH_THREAD for (unsigned i = 0; i < config->blockDimX; i++)

static void copy_box(struct map *map, uint32_t *out) {
    for (unsigned y = 0; y < map->box[1]; y++)
        memcpy(out + y * map->box[0], map->base + y * map->stride, 4 * map->box[0]);
}

static CUresult LaunchKernelEx(const CUlaunchConfig *config, CUfunction function, void **arguments) {
    ENTER();
    unsigned threads = config->blockDimX * config->blockDimY * config->blockDimZ, cluster[] = {1, 1, 1};
    if (config->numAttrs && config->attrs->id == CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION)
        memcpy(cluster, &config->attrs->value.clusterDim, sizeof cluster);
    REQUIRE(threads && threads <= 1024 && config->sharedMemBytes <= function->most_shared, INVALID_VALUE);
    REQUIRE(cluster[0] && config->gridDimX % cluster[0] == 0, INVALID_CLUSTER_SIZE);
    KERNEL(bounded) REQUIRE(threads <= 128, INVALID_VALUE);
    record("launch", sms[current]);

    KERNEL(saxpy) EACH_THREAD ARGUMENT(2, float *)[i] += ARGUMENT(0, float) * ARGUMENT(1, float *)[i];
    KERNEL(copy) EACH_THREAD ARGUMENT(1, int *)[i] = ARGUMENT(0, int *)[i];
    KERNEL(poke) ARGUMENT(0, char *)[ARGUMENT(1, int64_t)] = ARGUMENT(2, char);
    KERNEL(unpack) memcpy(ARGUMENT(1, char *), arguments[0], 12);
    KERNEL(shape) {
        unsigned sizes[] = {config->gridDimX, config->gridDimY, config->gridDimZ, config->blockDimX,
                            config->blockDimY, config->blockDimZ, config->sharedMemBytes};
        memcpy(ARGUMENT(0, char *), sizes, sizeof sizes);
    }
    KERNEL(cluster_shape) memcpy(ARGUMENT(0, char *), cluster, sizeof cluster);
    KERNEL(store) *ARGUMENT(0, int *) = ARGUMENT(1, int);
    KERNEL(leak) *ARGUMENT(0, int *) = !heap_is_full++;
    KERNEL(greet) printf("hello %d\n", ARGUMENT(0, int));
    KERNEL(trap) fault = atoi(setting("STANDIN_TRAP", "0")) ?: CUDA_ERROR_LAUNCH_FAILED;
    KERNEL(null_store) fault = CUDA_ERROR_ILLEGAL_ADDRESS;
    KERNEL(spin) for (;;) pause();
    KERNEL(fetch) EACH_THREAD {
        CUarray array = *ARGUMENT(0, CUarray *);
        ARGUMENT(1, int *)[i] = ((int *)(array->data + array->row))[i];
    }
    KERNEL(bump) EACH_THREAD {
        CUarray array = *ARGUMENT(0, CUarray *);
        ((int *)(array->data + array->row))[i] += 1;
    }
    KERNEL(tile_by_value) copy_box(arguments[0], ARGUMENT(1, uint32_t *));
    KERNEL(tile_by_address) copy_box(ARGUMENT(0, struct map *), ARGUMENT(1, uint32_t *));
    /* These two have no real counterpart. A cubin of CUDA 13 notes the options that made it. */
    KERNEL(miscompiled) *ARGUMENT(0, int *) = mentions(function->module, "-O 0") ? 9 : 4;
    KERNEL(driver_crash) abort();
    return CUDA_SUCCESS;
}

/* What benchmarks/launch_one.c takes by name. cuda-bindings asks cuGetProcAddress for all. */
CUresult cuInit(unsigned flags) { return Init(flags); }
CUresult cuDeviceGet(CUdevice *device, int ordinal) { return DeviceGet(device, ordinal); }
CUresult cuDevicePrimaryCtxRetain(CUcontext *made, CUdevice on) { return DevicePrimaryCtxRetain(made, on); }
CUresult cuCtxSetCurrent(CUcontext context) { return CtxSetCurrent(context); }
CUresult cuModuleGetFunction(CUfunction *found, CUmodule in, const char *name) { return ModuleGetFunction(found, in, name); }
CUresult cuMemAlloc(CUdeviceptr *address, size_t size) { return MemAlloc((void **)address, size); }
CUresult cuMemcpyDtoH(void *to, CUdeviceptr from, size_t size) { return Copy(to, (void *)from, size); }

CUresult cuModuleLoad(CUmodule *module, const char *path) {
    static Elf64_Ehdr image[1 << 12];
    FILE *file = fopen(path, "rb");
    REQUIRE(file && fread(image, 1, sizeof image, file), FILE_NOT_FOUND);
    fclose(file);
    return ModuleLoadData(module, image);
}

CUresult cuLaunchKernel(CUfunction function, unsigned gx, unsigned gy, unsigned gz, unsigned bx, unsigned by,
                        unsigned bz, unsigned shared, CUstream stream, void **arguments, void **extra) {
    return LaunchKernelEx(&(CUlaunchConfig){gx, gy, gz, bx, by, bz, shared}, function, arguments);
}

#define AS(name, function) if (!strcmp(symbol, "cu" #name)) *found = function;
#define HAVE(name) AS(name, name)

CUresult cuGetProcAddress(const char *symbol, void **found, int wanted, cuuint64_t flags,
                          CUdriverProcAddressQueryResult *status) {
    *found = NULL;
    REQUIRE(wanted <= version(), INVALID_VALUE);
    AS(GetProcAddress, cuGetProcAddress)
    HAVE(Init) HAVE(DriverGetVersion) HAVE(DeviceGetCount) HAVE(DeviceGet) HAVE(DeviceGetName)
    HAVE(DeviceGetAttribute) HAVE(DevicePrimaryCtxRetain) HAVE(CtxSetCurrent) HAVE(CtxSynchronize)
    HAVE(ModuleLoadData) HAVE(ModuleGetFunction) HAVE(FuncSetAttribute) HAVE(LaunchKernelEx)
    HAVE(MemAlloc) HAVE(Array3DCreate) HAVE(Memcpy2D) HAVE(TexObjectCreate) HAVE(SurfObjectCreate)
    HAVE(DevicePrimaryCtxRelease)
    HAVE(TensorMapEncodeTiled) AS(MemcpyHtoD, Copy) AS(MemcpyDtoH, Copy) AS(MemFree, Free)
    AS(ModuleUnload, Free) AS(ArrayDestroy, Free) AS(TexObjectDestroy, Free) AS(SurfObjectDestroy, Free)
    if (status) *status = *found ? CU_GET_PROC_ADDRESS_SUCCESS : CU_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND;
    return CUDA_SUCCESS;
}
