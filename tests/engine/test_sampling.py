import pytest

from app.engine.sampling import Sampling, sampling_for


@pytest.mark.parametrize("names", [["qwen35moe"], ["mine", "Qwen3.5-9B-Q4_K_M.gguf"]])
def test_qwen_has_its_penalty_except_for_its_likeliest_answer(names):
    assert sampling_for(*names).at(0.7) == Sampling(20, 0.8, 0, 1.5)
    assert sampling_for(*names).at(0) == Sampling(20, 0.8, 0, 0)


def test_another_model_does_not_have_qwens_penalty():
    assert sampling_for("smollm3").at(0.7).presence_penalty == 0
