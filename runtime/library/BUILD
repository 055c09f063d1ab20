load("//tools/bazel:rules.bzl", "for_each_mpi", "mpisan_library")

for_each_mpi(
    mpisan_library,
    name = "library",
    srcs = glob(["*.cpp"]),
    hdrs = glob(["*.h"]),
    visibility = ["//runtime:users"],
    deps = [
        "//sanitizer/base",
        "//sanitizer/memory",
        "//sanitizer/process",
        "//tools/libraries:fmt",
    ],
)
