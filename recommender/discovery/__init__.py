"""The steps that learn. Only this package imports torch and scikit-learn's estimators."""
