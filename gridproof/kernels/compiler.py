"""From Python to an object file. This is the only module that imports Numba, and only a first run imports it.

Left to itself, Numba optimises each helper and makes machine code of it, and does so again for each literal argument.
Here it only translates: LLVM then optimises the whole kernel, once.
"""

import inspect
import operator
from collections.abc import Callable, Iterator
from functools import cache
from itertools import count
from typing import Any

import numpy as np
from llvmlite import binding as llvm
from llvmlite import ir
from numba import from_dtype, typeof, types
from numba.core import cgutils, compiler, config
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target
from numba.core.targetconfig import ConfigStack
from numba.core.typing.templates import AbstractTemplate
from numba.extending import lower_builtin, models, register_model, type_callable

from gridproof.kernels.kernel import LANES, Instruction, Kernel, Kind
from gridproof.kernels.loader import ENTRY, target_machine

if config.DISABLE_JIT:
    raise ImportError("NUMBA_DISABLE_JIT is set")

_NUMBERS = {"q": types.int64, "Q": types.uint64, "d": types.float64, "?7x": types.boolean}
_WORD, _LANE = ir.IntType(64), ir.IntType(32)
_LANES = ir.VectorType(_LANE, LANES)
#: The start of NumPy's array object, which is part of its stable interface: header, data, ndim, shape, strides.
_ARRAY_OBJECT = ir.LiteralStructType(
    [ir.ArrayType(ir.IntType(8), object.__basicsize__), _WORD, _LANE, _WORD.as_pointer(), _WORD.as_pointer()]
)


def compile_entry(kernel: Kernel, kinds: tuple[Kind, ...]) -> tuple[bytes, bytes]:
    """The `struct` codes of the result, and an object file that defines `ENTRY` and needs only the C library."""
    if kernel.checked and config.BOUNDSCHECK == 0:
        raise ValueError("it needs the checks that NUMBA_BOUNDSCHECK=0 turns off")
    with global_compiler_lock:
        translated = _translate(kernel, _with_defaults(kernel, tuple(map(_type_of, kinds)), {}), kernel.checked)
        entry, result_codes = _entry(translated, len(kinds), kernel)
        module = llvm.parse_assembly(str(entry))
        module.link_in(llvm.parse_assembly(translated.library.get_llvm_str()))
        machine = target_machine()
        _optimise(module, machine)
        for needed in (*module.functions, *module.global_variables):
            if needed.is_declaration and needed.name.lstrip("_").startswith(("numba", "NRT", "Py", "ZN")):
                raise TypeError(f"the kernel {kernel.name} needs Numba's runtime, for {needed.name}")
        return result_codes.encode(), machine.emit_object(module)


def _optimise(module: Any, machine: Any) -> None:
    for defined in (*module.functions, *module.global_variables):
        if not defined.is_declaration and defined.name != ENTRY:
            defined.linkage = llvm.Linkage.internal
    tuning = llvm.create_pipeline_tuning_options(speed_level=3)
    tuning.loop_vectorization, tuning.slp_vectorization = True, False
    passes = llvm.create_pass_builder(machine, tuning)
    passes.getModulePassManager().run(module, passes)


# Kernels and instructions, as Numba sees them


class _Unoptimised(JITCodeLibrary):  # type: ignore[misc]
    def _optimize_functions(self, module: Any) -> None:
        pass

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


@cache
def _translate(kernel: Kernel, arguments: tuple[Any, ...], checked: bool) -> Any:
    flags = compiler.Flags()
    flags.nrt, flags.forceinline, flags.boundscheck, flags.error_model = False, kernel.inlined, checked, "numpy"
    flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
    context = cpu_target.target_context.subtarget(allow_dynamic_globals=False, make_constant_array=_constant_array)
    library = _Unoptimised(context.codegen(), kernel.name)
    function, typing = kernel.__wrapped__, cpu_target.typing_context
    translated = compiler.compile_extra(typing, context, function, arguments, None, flags, {}, library)
    library.finalize()
    context.insert_user_function((kernel, arguments, checked), translated.fndesc, [library])
    return translated


def _constant_array(builder: Any, kind: Any, array: Any) -> Any:
    """A global array is copied into the code, however large: its address would mean nothing to the next process."""
    context = cpu_target.target_context.subtarget(allow_dynamic_globals=False)
    return context.make_constant_array(builder, kind, array.copy() if kind.layout == "A" else array)


@cache
def kernel_type(kernel: Kernel) -> Any:
    def is_checked() -> bool:
        callers_flags = ConfigStack().top()
        return kernel.checked or bool(callers_flags.boundscheck)

    class Template(AbstractTemplate):  # type: ignore[misc]
        key = kernel

        def generic(self, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
            signature = _translate(kernel, _with_defaults(kernel, arguments, keywords), is_checked()).signature
            return signature.replace(pysig=inspect.signature(kernel.__wrapped__))

        def get_impl_key(self, signature: Any) -> Any:
            return kernel, tuple(signature.args), is_checked()

    return types.Function(Template)


def _with_defaults(kernel: Kernel, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> tuple[Any, ...]:
    bound = inspect.signature(kernel.__wrapped__).bind(*arguments, **keywords)
    bound.apply_defaults()
    return tuple(types.unliteral(each) if isinstance(each, types.Type) else typeof(each) for each in bound.args)


@cache
def instruction_type(instruction: Instruction) -> Any:
    class Template(AbstractTemplate):  # type: ignore[misc]
        key = instruction

        def generic(self, arguments: tuple[Any, ...], _: Any) -> Any:
            def declared(name: str, given: Any) -> Any:
                if name == "item":
                    return arguments[0].dtype
                if name == "vector" and given is not _vector:
                    return types.int64 if given else _vector
                return {"int": types.int64, "bool": types.boolean, "none": types.none}.get(name, given)

            takes = [declared(*each) for each in zip(instruction.takes, arguments, strict=True)]
            return declared(instruction.gives, None)(*takes)

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        def converted(name: str, kind: Any, value: Any) -> Any:
            if name == "array":
                return context.make_array(kind)(context, builder, value).data
            return _widened(builder, value) if name == "vector" else value

        result = instruction.__wrapped__(builder, *map(converted, instruction.takes, signature.args, values))
        return context.get_dummy_value() if instruction.gives == "none" else result

    lower_builtin(instruction, types.VarArg(types.Any))(generate)
    cpu_target.target_context.refresh()
    return types.Function(Template)


# The entry, which takes its arguments from one array of words and leaves its result in another


def _type_of(kind: Kind) -> Any:
    if isinstance(kind, str):
        return _NUMBERS[kind]
    if isinstance(kind[0], np.dtype):
        dtype, ndim, contiguous = kind
        return types.Array(from_dtype(dtype), ndim, "C" if contiguous else "A")
    return types.BaseTuple.from_types([_type_of(each) for each in kind[1:]], kind[0])


def _entry(translated: Any, given: int, kernel: Kernel) -> tuple[Any, str]:
    context, signature = translated.target_context, translated.signature
    module = context.create_module(ENTRY)
    function = ir.Function(module, ir.FunctionType(_LANE, [_WORD.as_pointer()] * 2), ENTRY)
    builder = ir.IRBuilder(function.append_basic_block())
    inputs, outputs = (_words(builder, start) for start in function.args)
    arguments = [_read(context, builder, kind, inputs) for kind in signature.args[:given]]
    defaults = list(inspect.signature(kernel.__wrapped__).parameters.values())[given:]
    for kind, parameter in zip(signature.args[given:], defaults):
        arguments.append(context.get_constant_generic(builder, kind, parameter.default))
    status, result = context.call_internal_no_propagate(builder, translated.fndesc, signature, arguments)
    if isinstance(signature.return_type, types.BaseTuple):
        items = zip(signature.return_type, cgutils.unpack_tuple(builder, result))
        codes = f"({''.join(_write(context, builder, *item, outputs) for item in items)})"
    elif signature.return_type == types.none:
        codes = ""
    else:
        codes = _write(context, builder, signature.return_type, result, outputs)
    builder.ret(builder.zext(status.is_error, _LANE))
    return module, codes


def _words(builder: Any, start: Any) -> Iterator[Any]:
    return (builder.gep(start, [_WORD(index)]) for index in count())


def _read(context: Any, builder: Any, kind: Any, words: Iterator[Any]) -> Any:
    if isinstance(kind, types.BaseTuple):
        return context.make_tuple(builder, kind, [_read(context, builder, item, words) for item in kind])
    if not isinstance(kind, types.Array):
        return context.unpack_value(
            builder, kind, builder.bitcast(next(words), context.get_data_type(kind).as_pointer())
        )
    source = builder.load(builder.inttoptr(builder.load(next(words)), _ARRAY_OBJECT.as_pointer()))
    _, data, _, *extents = cgutils.unpack_tuple(builder, source, 5)
    shape, strides = ([builder.load(builder.gep(each, [_WORD(axis)])) for axis in range(kind.ndim)] for each in extents)
    array, size = context.make_array(kind)(context, builder), context.get_abi_sizeof(context.get_data_type(kind.dtype))
    if kind.layout == "C" and kind.ndim:
        strides[-1] = _WORD(size)
    data = builder.inttoptr(data, array.data.type)
    context.populate_array(array, data=data, shape=shape, strides=strides, itemsize=size, meminfo=None)
    return array._getvalue()


def _write(context: Any, builder: Any, kind: Any, value: Any, words: Iterator[Any]) -> str:
    if not isinstance(kind, types.Boolean | types.Integer | types.Float):
        raise TypeError(f"a kernel returns numbers to Python, not {kind}")
    codes = {wide: code for code, wide in _NUMBERS.items()}
    code = codes.get(types.unliteral(kind), "d" if isinstance(kind, types.Float) else "q")
    wide = _NUMBERS[code]
    word = builder.bitcast(next(words), context.get_data_type(wide).as_pointer())
    context.pack_value(builder, wide, context.cast(builder, value, kind, wide), word)
    return code


# Vectors of 32-bit words, which LLVM fits to whatever registers the processor has


class _VectorType(types.Type):  # type: ignore[misc]
    pass


_vector = _VectorType("Vector")
register_model(_VectorType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _LANES))


def _widened(builder: Any, value: Any) -> Any:
    """A vector as it is, or an integer in every lane."""
    if value.type == _LANES:
        return value
    first = builder.insert_element(_LANES(None), builder.trunc(value, _LANE), _LANE(0))
    return builder.shuffle_vector(first, first, _LANES([0] * LANES))


def _define_operator(name: str, emit: Callable[[Any, Any, Any], Any]) -> None:
    def result_type(left: Any, right: Any) -> Any:
        return _vector if _vector in (left, right) else None

    def generate(_: Any, builder: Any, __: Any, values: Any) -> Any:
        return emit(builder, *(_widened(builder, value) for value in values))

    for spelling in (getattr(operator, f"__{name}__"), getattr(operator, f"__i{name}__")):
        type_callable(spelling)(lambda _: result_type)
        for operands in ((_vector, _vector), (_vector, types.Integer), (types.Integer, _vector)):
            lower_builtin(spelling, *operands)(generate)


_define_operator("and", ir.IRBuilder.and_)
_define_operator("or", ir.IRBuilder.or_)
_define_operator("xor", ir.IRBuilder.xor)
_define_operator("add", ir.IRBuilder.add)
_define_operator("sub", ir.IRBuilder.sub)
_define_operator("mul", ir.IRBuilder.mul)
_define_operator("lshift", ir.IRBuilder.shl)
_define_operator("rshift", ir.IRBuilder.lshr)
