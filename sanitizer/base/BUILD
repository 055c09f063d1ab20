load("//tools/bazel:rules.bzl", "mpisan_library")

mpisan_library(
    name = "base",
    srcs = glob(["*.cpp"]),
    hdrs = glob(["*.h"]),
    visibility = ["//sanitizer:users"],
)
