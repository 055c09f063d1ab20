load("//tools/bazel:rules.bzl", "mpisan_library")

_OPERATORS = [
    "_Znwm",
    "_Znam",
    "_ZnwmRKSt9nothrow_t",
    "_ZnamRKSt9nothrow_t",
    "_ZdlPv",
    "_ZdaPv",
    "_ZdlPvm",
    "_ZdaPvm",
]

mpisan_library(
    name = "interposers",
    srcs = glob(["*.cpp"]),
    hdrs = glob(["*.h"]),
    # ASan and memcheck unwind through these frames to say where a block was allocated.
    copts = ["-fno-omit-frame-pointer"],
    linkopts = ["-Wl,--wrap=" + operator for operator in _OPERATORS],
    visibility = ["//sanitizer:users"],
    deps = [
        "//sanitizer/base",
        "//sanitizer/heap",
        "//sanitizer/shadow",
        "//sanitizer/stack",
    ],
    alwayslink = True,
)

# Apart, so that reading the count does not replace a program's allocator.
mpisan_library(
    name = "thread_count",
    hdrs = ["threads.h"],
    visibility = ["//sanitizer:users"],
)
