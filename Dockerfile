FROM python:3.11-slim AS build
RUN pip install --no-cache-dir uv
ENV UV_PROJECT_ENVIRONMENT=/opt/jmars UV_COMPILE_BYTECODE=1 UV_NO_CACHE=1 UV_PYTHON_DOWNLOADS=never
WORKDIR /source
# Dependencies first, so that a change of code rebuilds only the last step.
COPY pyproject.toml uv.lock ./
RUN uv sync --frozen --no-dev --no-install-project
COPY . .
RUN uv sync --frozen --no-dev --no-editable

FROM python:3.11-slim
RUN useradd --uid 10001 --create-home jmars && install -d -o jmars -g jmars -m 700 /data
COPY --from=build /opt/jmars /opt/jmars
ENV PATH=/opt/jmars/bin:$PATH JMARS_DATA_DIR=/data NUMBA_CACHE_DIR=/data/kernels JMARS_LOG_FORMAT=json
USER 10001
WORKDIR /data
VOLUME /data
EXPOSE 8000
ENTRYPOINT ["jmars"]
CMD ["serve", "--host", "0.0.0.0"]
