# The grader, for a computer that does not run Linux. See docs/container.md.
ARG BASE=docker.io/library/python:3.11-slim-bookworm
FROM $BASE

RUN apt-get update \
    && apt-get install --yes --no-install-recommends libseccomp2 tzdata \
    && rm -rf /var/lib/apt/lists/*

ENV PATH=/opt/venv/bin:$PATH LANG=C.UTF-8
COPY . /opt/source
RUN python3 -m venv /opt/venv \
    && pip install --no-cache-dir --constraint /opt/source/requirements.txt /opt/source

ARG EXTRA_PACKAGES=
RUN [ -z "$EXTRA_PACKAGES" ] \
    || pip install --no-cache-dir --constraint /opt/source/requirements.txt $EXTRA_PACKAGES

# The container runs under the instructor's own uid, which has neither a name nor a home here.
# matplotlib uses its list of fonts only if it can write beside it.
ENV HOME=/opt/home USER=instructor
RUN python -c "import matplotlib.font_manager" && chmod -R a+rwX "$HOME"

USER nobody
CMD ["kmeans-course"]
