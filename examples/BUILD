filegroup(
    name = "demo_files",
    srcs = [
        "demo",
        "particles.F90",
    ],
    visibility = ["//integration:__subpackages__"],
)
