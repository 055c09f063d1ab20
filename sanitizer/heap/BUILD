load("//tools/bazel:rules.bzl", "mpisan_library")

mpisan_library(
    name = "heap",
    srcs = glob(["*.cpp"]),
    hdrs = glob(["*.h"]),
    visibility = ["//sanitizer:users"],
    deps = [
        "//sanitizer/base",
    ],
)

filegroup(
    name = "table_sources",
    srcs = ["heap_index.cpp"],
    visibility = ["//tests/memory:__pkg__"],
)
