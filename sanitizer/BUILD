package_group(
    name = "users",
    packages = [
        "//",
        "//cli/...",
        "//fortran/...",
        "//runtime/...",
        "//sanitizer/...",
        "//tests/...",
    ],
)
