load("//tools/bazel:rules.bzl", "mpisan_library")

exports_files(["portable.cpp"])

config_setting(
    name = "x86_64",
    values = {"cpu": "k8"},
    visibility = ["//visibility:public"],
)

# --define=machine=portable
config_setting(
    name = "portable_on_x86_64",
    define_values = {"machine": "portable"},
    values = {"cpu": "k8"},
)

alias(
    name = "machine",
    actual = select({
        ":portable_on_x86_64": ":portable",
        ":x86_64": ":for_x86_64",
        "//conditions:default": ":portable",
    }),
    visibility = ["//sanitizer:users"],
)

[mpisan_library(
    name = kernel,
    srcs = ["hash_kernel.cpp"],
    hdrs = ["hash_kernel.h"],
    copts = flags + ["-DMPISAN_HASH_KERNEL=" + kernel],
    tags = ["manual"],
) for kernel, flags in [
    ("portable_hash", []),
    ("avx2_hash", ["-mavx2"]),
]]

mpisan_library(
    name = "portable",
    srcs = ["portable.cpp"],
    hdrs = ["machine.h"],
    deps = [
        ":portable_hash",
        "//sanitizer/base",
    ],
)

mpisan_library(
    name = "for_x86_64",
    srcs = ["x86_64.cpp"],
    hdrs = ["machine.h"],
    tags = ["manual"],
    deps = [
        ":avx2_hash",
        ":portable_hash",
        "//sanitizer/base",
    ],
)
