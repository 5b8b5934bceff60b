FROM python:3.11-slim AS build
# pip prefers the CPU build of torch from this index. Set it to nothing for PyPI's, which has 6 GB of GPU libraries.
ARG PIP_EXTRA_INDEX_URL=https://download.pytorch.org/whl/cpu
WORKDIR /source
COPY . .
RUN python -m venv /opt/plausibly && /opt/plausibly/bin/pip install --no-cache-dir -c constraints.txt .

FROM python:3.11-slim
COPY --from=build /opt/plausibly /opt/plausibly
RUN useradd --create-home --uid 10001 plausibly && install -d -o plausibly -m 700 /data
ENV PATH=/opt/plausibly/bin:$PATH \
    PYTHONUNBUFFERED=1 \
    PLAUSIBLY_DATA_DIR=/data \
    GUNICORN_CMD_ARGS="--bind 0.0.0.0:8000"
USER plausibly
WORKDIR /home/plausibly
VOLUME /data
EXPOSE 8000
CMD ["gunicorn", "--config", "python:reviewapp.gunicorn"]
