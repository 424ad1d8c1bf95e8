FROM python:3.11-slim

ENV PYTHONUNBUFFERED=1 PIP_NO_CACHE_DIR=1 PIP_DISABLE_PIP_VERSION_CHECK=1 RETOLD_DATA_DIR=/data

# The lock comes first, so that a change to the code reuses this layer.
COPY requirements.txt /src/
RUN pip install --requirement /src/requirements.txt
COPY . /src
# Optional parts, such as [meaning,analysis]. Compose takes them from RETOLD_EXTRAS in .env.
ARG EXTRAS=""
# uv can take PyTorch's build for the CPU. pip would bring several gigabytes of CUDA libraries.
RUN pip install uv \
    && uv pip install --system --no-cache --torch-backend cpu --constraint /src/requirements.txt "/src${EXTRAS}" \
    && case "$EXTRAS" in *analysis*) python -m spacy download en_core_web_sm ;; esac \
    && useradd --uid 10001 --home-dir /data --create-home retold

USER 10001
WORKDIR /data
VOLUME /data
EXPOSE 8000
CMD ["retold", "serve", "--host", "0.0.0.0"]
