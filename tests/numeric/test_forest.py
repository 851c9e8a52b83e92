import numpy as np

from genewire.numeric.features import EITHER, LOWERS, ForestPlan
from genewire.numeric.forests import Forest
from genewire.training.forest_training import Lesson, fit_booster, fit_forest

random = np.random.default_rng(0)
VALUES = np.column_stack((random.normal(size=(3000, 2)), random.integers(4, size=3000))).astype(np.float32)
COLUMNS = dict(zip("abc", VALUES.T, strict=True))
LESSON = Lesson(COLUMNS, COLUMNS["a"] * COLUMNS["b"] + COLUMNS["c"] + random.normal(size=3000) > 1, np.ones(3000, bool))


def test_the_stored_forest_gives_lightgbms_probabilities():
    plan = ForestPlan("toy", trees=30, features=dict.fromkeys("abc", EITHER))
    ours = Forest(fit_forest(plan, [LESSON], seed=1), plan).probability(COLUMNS)
    np.testing.assert_allclose(ours, fit_booster(plan, [LESSON], seed=1).predict(VALUES), atol=1e-5)


def test_a_features_direction_holds_against_the_data():
    plan = ForestPlan("toy", trees=30, features={"a": EITHER, "b": EITHER, "c": LOWERS})
    forest = Forest(fit_forest(plan, [LESSON], seed=1), plan)
    assert (forest.probability(COLUMNS | {"c": COLUMNS["c"] + 1}) <= forest.probability(COLUMNS)).all()
