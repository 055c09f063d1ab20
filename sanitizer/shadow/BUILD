load("//tools/bazel:rules.bzl", "mpisan_library")

package(default_visibility = ["//sanitizer:users"])

mpisan_library(
    name = "shadow",
    hdrs = ["shadow.h"],
    deps = [
        "//sanitizer/base",
        "//sanitizer/memory",
        "//sanitizer/typemap",
    ],
)

mpisan_library(
    name = "memcheck_log",
    hdrs = ["memcheck_log.h"],
)

mpisan_library(
    name = "backends",
    srcs = [
        "asan_granules.cpp",
        "asan_hooks.h",
        "asan_shadow.cpp",
        "memcheck_definedness.cpp",
        "memcheck_definedness.h",
        "memcheck_label.h",
        "memcheck_shadow.cpp",
        "memcheck_watches.cpp",
        "memcheck_watches.h",
    ],
    hdrs = [
        "asan_granules.h",
        "backends.h",
    ],
    deps = [
        ":memcheck_log",
        ":shadow",
        "//sanitizer/debuginfo",
        "//sanitizer/heap",
        "//sanitizer/process",
        "//sanitizer/report",
        "//sanitizer/stack",
        "//sanitizer/transfer",
    ],
)

mpisan_library(
    name = "asan_hooks",
    srcs = [
        "asan_hooks.cpp",
        "asan_hooks.h",
    ],
    # The hooks need their tail calls in every build.
    copts = [
        "-O2",
        "-fno-exceptions",
        "-fno-stack-protector",
        "-fomit-frame-pointer",
    ],
    deps = ["//sanitizer/base"],
)

genrule(
    name = "asan_hooks_object",
    srcs = [":asan_hooks"],
    outs = ["asan_hooks.o"],
    cmd = "ar p $$(echo $(SRCS) | cut -d' ' -f1) > $@",
    visibility = ["//visibility:public"],
)
