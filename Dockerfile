# docker build --build-arg SERVICE=verify --tag citeproof-verify .
# SERVICE is admission, gather, verify, synthesize or publish; or cli, for an operator's `citeproof` command.
ARG PYTHON=python:3.11-slim-bookworm

FROM ${PYTHON} AS build
WORKDIR /source
COPY requirements.txt ./
RUN pip install --no-cache-dir "$(grep -o '^uv==[^ ]*' requirements.txt)"
COPY . .
ARG SERVICE
RUN --mount=type=cache,target=/root/.cache/uv UV_LINK_MODE=copy sh deploy/install.sh "$SERVICE" /opt/citeproof

FROM ${PYTHON}
RUN useradd --uid 10001 --no-create-home --home-dir /tmp citeproof && install -d -o citeproof -g citeproof /cache
COPY --from=build /opt/citeproof /opt/citeproof
ENV PATH=/opt/citeproof/bin:$PATH
ENV CITEPROOF_HOST=0.0.0.0
ENV CITEPROOF_CACHE=/cache
USER 10001:10001
EXPOSE 8000
CMD ["citeproof-main"]
