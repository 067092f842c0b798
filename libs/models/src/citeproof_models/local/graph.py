"""A builder of ONNX graphs whose matrix products are quantised to 8 bits."""

from functools import reduce
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

Array = NDArray[Any]
Operand = str | Array | list[int]

# The ONNX domain of the fused operators.
_FUSED = "com.microsoft"
_FUSED_OPERATORS = {"BiasGelu", "MatMulIntegerToFloat", "MultiHeadAttention"}
# A Hadamard matrix of order 32, scaled to be orthogonal.
_ROTATION = (reduce(np.kron, [np.array([[1, 1], [1, -1]])] * 5) / np.sqrt(32)).astype(np.float32)


def _quantize_rows(rows: Array) -> tuple[Array, Array]:
    """Return the rows as int8, and the scale of each row."""
    scales = np.maximum(np.abs(rows).max(axis=-1, keepdims=True), 1e-12) / 127
    return np.rint(rows / scales).astype(np.int8), scales.astype(np.float32)


class Graph:
    def __init__(self) -> None:
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[TensorProto] = []

    def op(self, operator: str, *operands: Operand, **attributes: Any) -> str:
        """Add a node and return the name of its output. An array or a list of integers becomes a constant."""
        inputs = [operand if isinstance(operand, str) else self._constant(operand) for operand in operands]
        output = f"{operator}_{len(self._nodes)}"
        domain = _FUSED if operator in _FUSED_OPERATORS else ""
        self._nodes.append(helper.make_node(operator, inputs, [output], domain=domain, **attributes))
        return output

    def _constant(self, value: Array | list[int]) -> str:
        array = np.array(value, np.int64) if isinstance(value, list) else value
        self._constants.append(numpy_helper.from_array(array, f"constant_{len(self._constants)}"))
        return self._constants[-1].name

    def look_up(self, table: Array, ids: str) -> str:
        values, scales = _quantize_rows(table)
        rows = self.op("Cast", self.op("Gather", values, ids), to=TensorProto.FLOAT)
        return self.op("Mul", rows, self.op("Gather", scales, ids))

    def products(self, tokens: str, *weights: Array) -> list[str]:
        """`tokens @ weight.T` for each weight, computed in bytes.

        A few features of DeBERTa's states are huge, and one scale for a whole tensor would round the rest away. So a
        rotation first spreads each feature over its neighbours, the weights undo it, and each token has its own scale.
        """
        blocks = self.op("Reshape", tokens, [-1, len(_ROTATION)])
        rotated = self.op("Reshape", self.op("MatMul", blocks, _ROTATION), self.op("Shape", tokens))
        peak = self.op("Max", self.op("ReduceMax", self.op("Abs", rotated), [-1]), np.array(1e-12, np.float32))
        step, zero = np.array(1 / 127, np.float32), np.array(128, np.uint8)
        small = self.op("QuantizeLinear", self.op("Div", rotated, peak), step, zero)
        results = []
        for weight in weights:
            values, scales = _quantize_rows((weight.reshape(-1, len(_ROTATION)) @ _ROTATION).reshape(weight.shape))
            product = self.op("MatMulIntegerToFloat", small, np.ascontiguousarray(values.T), step, scales.ravel(), zero)
            results.append(self.op("Mul", product, peak))
        return results

    def save(self, path: Path, inputs: list[str], outputs: list[str]) -> None:
        graph = helper.make_graph(
            self._nodes,
            "encoder",
            [helper.make_tensor_value_info(name, TensorProto.INT64, ["batch", "tokens"]) for name in inputs],
            [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in outputs],
            self._constants,
        )
        opsets = [helper.make_opsetid("", 20), helper.make_opsetid(_FUSED, 1)]
        # Weights in a file of their own are mapped, so the rows of words that are never seen take no memory.
        model = helper.make_model(graph, opset_imports=opsets, ir_version=10)
        onnx.save(model, path, save_as_external_data=True, location=f"{path.stem}.weights")


def write_overflow_probe(path: Path) -> None:
    """Write a graph whose result is 0 unless this CPU's 8-bit products overflow, as they do on x86 without VNNI."""
    graph = Graph()
    one = np.array(1, np.float32)
    largest = graph.op("Cast", "bytes", to=TensorProto.UINT8)
    product = graph.op("MatMulIntegerToFloat", largest, np.full((16, 16), 127, np.int8), one, one)
    exact = graph.op("Mul", graph.op("Cast", "bytes", to=TensorProto.FLOAT), one * 127 * 16)
    graph.save(path, ["bytes"], [graph.op("Sub", product, exact)])
