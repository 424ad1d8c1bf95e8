FROM python:3.11-slim

ENV PYTHONUNBUFFERED=1 PIP_NO_CACHE_DIR=1 PIP_DISABLE_PIP_VERSION_CHECK=1 RETOLD_DATA_DIR=/data

# The lock comes first, so that a change to the code reuses this layer.
COPY requirements.txt /src/
RUN pip install --requirement /src/requirements.txt
COPY . /src
# Optional parts, as in: --build-arg EXTRAS="[meaning,analysis]"
ARG EXTRAS=""
RUN pip install --constraint /src/requirements.txt "/src${EXTRAS}" \
    && useradd --uid 10001 --home-dir /data --create-home retold

USER 10001
WORKDIR /data
VOLUME /data
EXPOSE 8000
CMD ["retold", "serve", "--host", "0.0.0.0"]
