import numpy as np
import pytest
from sklearn.datasets import load_breast_cancer
from sklearn.naive_bayes import GaussianNB

from bayeslab import tumours


def test_the_data_is_what_scikit_learn_loads():
    ours, theirs = tumours.load(), load_breast_cancer()
    assert list(ours.names) == list(theirs.feature_names)
    assert np.array_equal(ours.measurements, theirs.data)
    assert np.array_equal(ours.malignant, theirs.target_names[theirs.target] == "malignant")


def test_the_halves_share_no_case_and_leave_none_out():
    training, held_out = tumours.split()
    assert repr(tumours.load()) == "569 cases: 212 malignant, 357 benign"
    assert len(training) + len(held_out) == 569
    assert len(np.unique(np.vstack([training.measurements, held_out.measurements]), axis=0)) == 569


@pytest.mark.parametrize("columns", [[0], [0, 1, 4], [0, 2, 3], list(range(30))])
def test_the_classifier_agrees_with_scikit_learn(columns):
    training, held_out = tumours.split()
    ours = tumours.NaiveBayes(training, [training.names[column] for column in columns])
    theirs = GaussianNB(var_smoothing=0).fit(training.measurements[:, columns], training.malignant)
    benign, malignant = theirs.predict_joint_log_proba(held_out.measurements[:, columns]).T
    assert ours.log_odds(held_out) == pytest.approx((malignant - benign) / np.log(10))
    expected = theirs.predict_proba(held_out.measurements[:, columns])[:, 1]
    assert ours.probability(held_out) == pytest.approx(expected)


def test_one_name_needs_no_list():
    assert tumours.NaiveBayes(tumours.load(), "mean area").names == ["mean area"]


def test_a_misspelt_measurement_gets_a_suggestion():
    with pytest.raises(KeyError, match="Did you mean 'mean radius'"):
        tumours.load()["mean_radius"]
