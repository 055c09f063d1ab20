def bzl_library(**_attrs):
    pass
