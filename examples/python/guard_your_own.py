from citeproof_client import CiteproofError, Client

passages = ["The company operates 14 vessels. Three of them are battery-electric."]

with Client() as client:
    for sentence in ("The company operates 14 vessels.", "The company operates 41 vessels.", ""):
        try:
            report = client.ground(sentence, passages)
            print(report.verdict, [removed.reason for removed in report.removed])
        except CiteproofError as error:
            print(error.code)
