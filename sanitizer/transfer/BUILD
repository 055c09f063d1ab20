load("//tools/bazel:rules.bzl", "mpisan_library")

mpisan_library(
    name = "transfer",
    hdrs = glob(["*.h"]),
    visibility = ["//sanitizer:users"],
    deps = ["//sanitizer/typemap"],
)
