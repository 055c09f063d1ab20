load("//tools/bazel:rules.bzl", "mpisan_library")

mpisan_library(
    name = "process",
    srcs = glob(["*.cpp"]),
    hdrs = glob(["*.h"]),
    linkopts = [
        "-ldl",
        "-pthread",
    ],
    visibility = ["//sanitizer:users"],
    deps = [
        "//sanitizer/base",
        "//tools/libraries:libdw",
    ],
)
