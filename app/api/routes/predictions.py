"""Predicted ratings, and the reading of a text."""

from app.api.access import Public
from app.api.routing import guarded_router
from app.serving.analysing import Analysis, AnalysisRequest, analysis
from app.serving.limits import LIGHT_PAIRS, LIGHT_TEXT_LENGTH
from app.serving.predicting import PredictionRequest, Predictions, predictions

router = guarded_router("predictions")


@router.post("/predictions")
async def predict(request: PredictionRequest, call: Public) -> Predictions:
    """The rating that each user would give each item. A `user_id` needs the `read` scope."""
    call.may_name(next(filter(None, (pair.get("user_id") for pair in request.pairs)), None))
    heavy = request.heavy or len(request.pairs) > LIGHT_PAIRS
    return await call.service.compute(lambda: predictions(call.view, request), heavy=heavy)


@router.post("/analysis")
async def analyse(request: AnalysisRequest, call: Public) -> Analysis:
    """What a text says about each aspect, where it says so, and the stars that it implies."""
    heavy = len(request.text) > LIGHT_TEXT_LENGTH
    return await call.service.compute(lambda: analysis(call.view, request), heavy=heavy)
