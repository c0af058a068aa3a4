// An ordinary OpenCL 1.2 program: it copies an image to a buffer with a kernel, and sums the
// result.
#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_ENABLE_EXCEPTIONS
#include <CL/opencl.hpp>
#include <iostream>
#include <numeric>

static const char *source = "kernel void triple(read_only image2d_t in, global int *out) {\n"
                            "    int x = get_global_id(0), y = get_global_id(1);\n"
                            "    out[8 * y + x] = 3 * read_imagei(in, (int2)(x, y)).x; }";

int main()
{
    try {
        std::vector<cl::Device> devices;
        cl::Platform::getDefault().getDevices(CL_DEVICE_TYPE_ALL, &devices);

        cl::Context context(devices[0]);
        cl::CommandQueue queue(context, devices[0]);
        std::vector<cl_int> pixels(4 * 64), result(64);
        std::iota(pixels.begin(), pixels.end(), 0);

        cl::Image2D image(context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR,
                          cl::ImageFormat(CL_RGBA, CL_SIGNED_INT32), 8, 8, 0, pixels.data());
        cl::Buffer buffer(context, CL_MEM_WRITE_ONLY, 64 * sizeof(cl_int));
        cl::KernelFunctor<cl::Image2D, cl::Buffer> triple(cl::Program(context, source, true),
                                                          "triple");
        cl::Event done;

        triple(cl::EnqueueArgs(queue, cl::NDRange(8, 8)), image, buffer);
        queue.enqueueBarrierWithWaitList();
        queue.enqueueReadBuffer(buffer, CL_FALSE, 0, 64 * sizeof(cl_int), result.data());
        queue.enqueueMarkerWithWaitList(nullptr, &done);
        done.wait();
        std::cout << "sum=" << std::accumulate(result.begin(), result.end(), 0) << "\n";
    } catch (const cl::Error &error) {
        std::cout << "error=" << error.err() << "\n";
    }
}
