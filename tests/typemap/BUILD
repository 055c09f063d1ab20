load("//tools/bazel:rules.bzl", "mpisan_library", "mpisan_test")

mpisan_library(
    name = "samples",
    testonly = True,
    srcs = ["samples.cpp"],
    hdrs = ["samples.h"],
    visibility = ["//tests:__subpackages__"],
    deps = ["//sanitizer/typemap"],
)

mpisan_test(
    name = "typemap_test",
    size = "small",
    srcs = [
        "properties_test.cpp",
        "typemap_test.cpp",
    ],
    deps = [":samples"],
)
