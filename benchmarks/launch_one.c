/* The leanest way to run one launch test in a process of its own: launch_one DRIVER DEVICE CUBIN N */
#include <dlfcn.h>
#include <stdlib.h>

#define CALL(name, types, ...) \
    if (((int (*)types)dlsym(driver, #name))(__VA_ARGS__)) return 2

int main(int count, char **words) {
    if (count != 5) return 2;
    void *driver = dlopen(words[1], RTLD_NOW), *context, *module, *kernel, *out;
    int device;
    unsigned word = 0, number = atoi(words[4]);
    void *arguments[] = {&out, &number};
    if (!driver) return 2;
    CALL(cuInit, (unsigned), 0);
    CALL(cuDeviceGet, (int *, int), &device, atoi(words[2]));
    CALL(cuDevicePrimaryCtxRetain, (void **, int), &context, device);
    CALL(cuCtxSetCurrent, (void *), context);
    CALL(cuModuleLoad, (void **, char *), &module, words[3]);
    CALL(cuModuleGetFunction, (void **, void *, char *), &kernel, module, "store");
    CALL(cuMemAlloc_v2, (void **, size_t), &out, sizeof word);
    CALL(cuLaunchKernel, (void *, int, int, int, int, int, int, int, void *, void **, void **),
         kernel, 1, 1, 1, 1, 1, 1, 0, NULL, arguments, NULL);
    CALL(cuMemcpyDtoH_v2, (void *, void *, size_t), &word, out, sizeof word);
    return word != number;
}
